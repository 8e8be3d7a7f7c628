//! LAMMPS `dump local`: frames of `ITEM:` sections, whose last lists pairs of atom ids.

use anyhow::{Context, Result, bail, ensure};

use super::header::{self, Layout};
use super::{Sink, text};
use crate::input::lines::{self, Lines};
use crate::input::number;
use crate::input::row::Separator;
use crate::message::shown;

pub fn recognises(lines: &Lines) -> bool {
    lines.buffered().starts_with(b"ITEM: ")
        || memchr::memmem::find(lines.buffered(), b"\nITEM: ").is_some()
}

pub fn read(mut lines: Lines, sink: &mut Sink) -> Result<()> {
    sink.form.base = 1;
    // The open section, and the number of rows that the frame has promised.
    let (mut item, mut promised) = (String::new(), None);
    while let Some(line) = lines.read()?.map(String::from) {
        let at = format!("line {}", lines.number());
        match line.trim().strip_prefix("ITEM: ") {
            Some(name) => item = name.into(),
            None if !lines::is_content(&line) => continue,
            None if item.is_empty() => {
                bail!("{at}: {} stands above the first `ITEM:`", shown(&line))
            }
            None if item.starts_with("NUMBER OF") => {
                promised = Some(number::whole(line.trim()).context(at.clone())?)
            }
            None => {}
        }
        if ["TIME", "UNITS", "NUMBER OF", "BOX BOUNDS"]
            .iter()
            .any(|name| item.starts_with(name))
        {
            continue;
        }
        let (layout, before) = (layout(&item, sink.columns).context(at.clone())?, sink.len());
        text::read_rows(&mut lines, &layout, Some(b"ITEM:"), sink, id)?;
        let found = i128::from(sink.len() - before);
        let rows = promised.take().unwrap_or(found);
        ensure!(
            rows == found,
            "{at}: the frame promises {rows} rows, but has {found}"
        );
        item.clear();
    }
    ensure!(
        item.is_empty(),
        "cut short: the last frame has no `ITEM: ENTRIES`"
    );
    Ok(())
}

/// The columns under a line such as `ENTRIES index c_1[1] c_1[2]`, whose first word is any label.
fn layout(item: &str, wanted: &[String]) -> Result<Layout> {
    ensure!(
        !item.starts_with("ATOMS"),
        "this dump lists atoms; pairs come from `dump local`"
    );
    let names = Vec::from_iter(item.split_whitespace().skip(1).map(String::from));
    let having = |test: fn(&str) -> bool| {
        Vec::from_iter((0..names.len()).filter(|&column| test(&names[column])))
    };
    // A name such as `c_1[2]` does not say whether it holds an id or a type.
    let guesses = [
        having(|name| name != "index"),
        having(|name| name.contains("atom") || name.starts_with("id")),
    ];
    let guess = guesses
        .into_iter()
        .find_map(|columns| columns.try_into().ok());
    let unclear = || {
        format!(
            "the columns are {}, and {}",
            shown(&names.join(" ")),
            header::ASK
        )
    };
    let columns = header::chosen(&names, wanted)?
        .or(guess)
        .with_context(unclear)?;
    Ok(Layout::new(0, Separator::Blanks, names, columns))
}

/// The default format, `%g`, prints each id from 1,000,000 to 1,000,005 as `1e+06`.
fn id(cell: &str) -> Result<i128> {
    let is_rounded = cell.len() < "1.000000e+06".len() && cell.contains("e+");
    ensure!(
        !is_rounded,
        "id {} has lost digits; write ids with `dump_modify format float %.0f`",
        shown(cell)
    );
    number::whole(cell)
}
