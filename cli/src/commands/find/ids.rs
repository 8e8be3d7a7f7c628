//! The column that `--ids` writes in place of indices.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};

use super::args::Args;
use super::place::Place;
use crate::escape;
use crate::input::coordinates::Frame;
use crate::input::keys::Key;
use crate::input::number;
use crate::message::{listed, shown};

pub enum Ids {
    Numbers(Vec<i64>),
    /// Whole cells of a CSV file.
    Texts(Vec<String>),
}

pub fn wants(args: &Args, name: &str) -> bool {
    match &args.ids {
        Some(Some(wanted)) => name.eq_ignore_ascii_case(wanted),
        Some(None) => {
            !name.is_empty()
                && (Key::new(name).is_some() || name.to_lowercase().ends_with("identifier"))
        }
        None => false,
    }
}

pub fn read(args: &Args, frame: &Frame, place: &Place) -> Result<Option<Ids>> {
    let Some(wanted) = &args.ids else {
        return Ok(None);
    };
    let candidates = Vec::from_iter(
        frame
            .columns
            .iter()
            .filter(|column| wants(args, &column.name)),
    );
    let plain = candidates
        .iter()
        .find(|column| column.name.eq_ignore_ascii_case("id"));
    let column = match (plain, &candidates[..], wanted) {
        (Some(column), ..) | (_, [column], _) => column,
        (_, [], Some(name)) => bail!("{place}: there is no column {} for --ids", shown(name)),
        (_, [], _) => bail!("{place}: there is no column `id`; name another with --ids=COLUMN"),
        _ => {
            let names = listed(candidates.iter().map(|column| &column.name));
            bail!("{place}: the ids could be any of {names}; choose with --ids=COLUMN")
        }
    };
    let cells = || (0..frame.shapes).map(|shape| column.cell(shape));
    let numbers = Option::<Vec<_>>::from_iter(cells().map(integer));
    let rises = |numbers: &Vec<i64>| numbers.is_sorted_by(|a, b| a < b);
    if !numbers.as_ref().is_some_and(rises) {
        let mut seen = HashMap::new();
        for (shape, id) in cells().enumerate() {
            ensure!(!id.is_empty(), "{}: the id is empty", place.of(shape));
            if let Some(other) = seen.insert(integer(id).ok_or(id), shape) {
                let (id, line) = (shown(id), frame.lines[other]);
                bail!("{}: the id {id} is also on line {line}", place.of(shape));
            }
        }
    }
    let texts = || Ids::Texts(cells().map(escape::csv).collect());
    Ok(Some(numbers.map_or_else(texts, Ids::Numbers)))
}

/// `7`, or `7.0` as an array of floats has it. `007` is text, as its zeros would be lost.
pub fn integer(text: &str) -> Option<i64> {
    if text.contains('.') {
        return number::whole(text).ok()?.try_into().ok();
    }
    (text.parse().ok()).filter(|&number| itoa::Buffer::new().format(number) == text)
}
