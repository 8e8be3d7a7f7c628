//! LAMMPS `dump local`: frames of `ITEM:` sections, whose last lists pairs of atom ids.

use anyhow::{Context, Result, bail, ensure};

use super::header::Layout;
use super::sink::Sink;
use super::text;
use crate::input::lines::{self, Lines};
use crate::input::number;
use crate::message::shown;

/// The sections above a frame's rows.
const PREAMBLE: [&str; 4] = ["TIME", "UNITS", "NUMBER OF", "BOX BOUNDS"];

pub fn recognises(lines: &Lines) -> bool {
    lines.buffered().starts_with(b"ITEM: ")
        || memchr::memmem::find(lines.buffered(), b"\nITEM: ").is_some()
}

pub fn read(mut lines: Lines, sink: &mut Sink) -> Result<()> {
    sink.form.base = 1;
    // The open section, and the number of rows that the frame has promised.
    let (mut item, mut promised) = (String::new(), None);
    while let Some(line) = lines.read()?.map(|line| line.trim().to_owned()) {
        let at = format!("line {}", lines.number());
        match line.strip_prefix("ITEM: ") {
            Some(name) if PREAMBLE.iter().any(|start| name.starts_with(start)) => {
                item = name.into()
            }
            Some(name) => {
                let layout = layout(name, sink.options.columns).context(at.clone())?;
                let before = sink.len();
                text::read_rows(&mut lines, &layout, Some(b"ITEM:"), sink, push)?;
                let found = i128::from(sink.len() - before);
                if let Some(rows) = promised.take().filter(|&rows| rows != found) {
                    bail!("{at}: the frame promises {rows} rows, but has {found}");
                }
                item.clear();
            }
            None if !lines::is_content(&line) => {}
            None if item.starts_with("NUMBER") => {
                promised = Some(number::whole(&line).context(at)?)
            }
            None => ensure!(
                !item.is_empty(),
                "{at}: text stands above the first `ITEM:`"
            ),
        }
    }
    ensure!(item.is_empty(), "cut short: the last frame has no entries");
    Ok(())
}

/// The columns under a line such as `ENTRIES index c_1[1] c_1[2]`, whose first word is any label.
fn layout(item: &str, wanted: &[String]) -> Result<Layout> {
    if item.starts_with("ATOMS") {
        bail!("this dump lists atoms; pairs come from `dump local`");
    }
    let names = Vec::from_iter(item.split_whitespace().skip(1).map(String::from));
    let having = |test: fn(&str) -> bool| {
        let columns = (0..names.len()).filter(|&column| test(&names[column]));
        Vec::from_iter(columns).try_into().ok()
    };
    // A name such as `c_1[2]` does not say whether it holds an id or a type.
    let ids = having(|name| name.contains("atom") || name.starts_with("id"));
    let guess = having(|name| name != "index").or(ids);
    Layout::new(names, wanted, guess)
}

/// The default format, `%g`, prints each id from 1,000,000 to 1,000,005 as `1e+06`.
fn push(sink: &mut Sink, line: u64, ids: [&str; 2]) -> Result<()> {
    let is_rounded = |id: &&str| id.len() < "1.000000e+06".len() && id.contains("e+");
    if let Some(id) = ids.into_iter().find(is_rounded).map(shown) {
        bail!("id {id} has lost digits; write ids with `dump_modify format float %.0f`");
    }
    text::push(sink, line, ids)
}
