//! Plain and extended XYZ: a count, a comment that may give the cell and the columns, and the atoms.

use std::array::from_fn;

use anyhow::{Context, Result, bail, ensure};

use super::frame::{Cell, Frame, Rows};
use super::request::Request;
use super::{atoms, names};
use crate::input::lines::{self, Line, Lines};
use crate::input::number;
use crate::message::shown;

const MAX_COLUMNS: usize = 1 << 16;

const POSITIONS: [&str; 3] = [
    "pos:0 pos:1 pos:2",
    "positions:0 positions:1 positions:2",
    "x y z",
];

fn count(line: &str) -> Option<u64> {
    atoms::words(line).join(" ").parse().ok()
}

/// A table too may have a number above it, but then it has a header, or at most three columns.
pub fn recognises(head: &[Line]) -> bool {
    let mut content = head.iter().filter(|(_, line)| lines::is_content(line));
    let Some((start, _)) = content.next().filter(|(_, line)| count(line).is_some()) else {
        return false;
    };
    let comment = head
        .iter()
        .find(|line| line.0 == start + 1)
        .map_or("", |line| &line.1);
    let atom = content
        .find(|line| line.0 > start + 1)
        .map_or(comment, |line| &line.1);
    let [header, atom] = [comment, atom].map(names::words);
    let is_number = |word: &String| number::real(word, true).is_ok();
    let is_usual = header.get(1..4).is_some_and(|axes| axes == ["x", "y", "z"])
        && !atom.first().is_some_and(is_number);
    let has_header = names::are_spatial(&atom)
        || names::are_spatial(&header) && header.len() == atom.len() && !is_usual;
    let is_narrow = (2..4).contains(&atom.len()) && atom.iter().all(is_number);
    ["Lattice", "Properties"]
        .iter()
        .any(|key| value(comment, key).is_some())
        || !(has_header || is_narrow)
}

pub fn read_frame(first: String, lines: &mut Lines, request: &Request) -> Result<Frame> {
    let line = lines.number();
    let count = count(&first).with_context(|| {
        format!(
            "line {line}: expected the number of atoms, but found {}",
            shown(&first)
        )
    })?;
    request
        .expect_rows(count)
        .with_context(|| format!("line {line}"))?;
    let comment = lines
        .read()?
        .with_context(|| format!("line {line}: cut short after the number of atoms"))?;
    let start = || {
        let listed = value(&comment, "Properties").map(properties).transpose()?;
        let width = listed
            .as_ref()
            .map_or(4..=usize::MAX, |names| names.len()..=names.len());
        let cell = cell(&comment)?.or(listed.as_ref().map(|_| Cell {
            periodic: Some([false; 3]),
            ..Cell::default()
        }));
        // Further columns of a plain file can be chosen by number.
        let plain = ["element", "x", "y", "z"].into_iter().chain([""; 28]);
        let names = listed.unwrap_or_else(|| plain.map(String::from).collect());
        let columns = atoms::columns(&names, &POSITIONS, request)?;
        anyhow::Ok((Rows::new(&names, &columns, request)?, width, cell))
    };
    let (mut rows, width, cell) = start().with_context(|| format!("line {}", line + 1))?;
    let add = |line, words: &[&str]| rows.push(line, |at| words.get(at).unwrap_or(&""), false);
    rows.frame.may_be_cut = atoms::read_rows(lines, (count, width), false, add)?;
    rows.frame.cell = cell;
    Ok(rows.finish())
}

/// The name of each column. Those of a vector end in `:0`, `:1` and so on.
fn properties(text: &str) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for property in Vec::from_iter(text.trim_end_matches([',', ';']).split(':')).chunks(3) {
        match (
            property,
            property.last().and_then(|count| count.parse::<u16>().ok()),
        ) {
            ([name, _, _], Some(1)) => names.push((*name).into()),
            ([name, _, _], Some(count @ 2..)) => {
                names.extend((0..count).map(|at| format!("{name}:{at}")))
            }
            _ => bail!(
                "Properties: expected `name:type:count`, but found {}",
                shown(&property.join(":"))
            ),
        }
        ensure!(
            names.len() <= MAX_COLUMNS,
            "Properties: past the limit of {MAX_COLUMNS} columns"
        );
    }
    Ok(names)
}

fn cell(comment: &str) -> Result<Option<Cell>> {
    let [lattice, pbc] = ["Lattice", "pbc"].map(|key| value(comment, key));
    let is_hidden = |key, value: Option<_>| {
        value.is_none()
            && comment
                .split([' ', '"', '\'', ',', ';'])
                .any(|word| word.starts_with(key))
    };
    ensure!(
        !is_hidden("Lattice=", lattice) && !is_hidden("pbc=", pbc),
        "`Lattice` or `pbc` stands inside another value; are the quotes right?"
    );
    let numbers = lattice.map_or(Ok(vec![0.0; 9]), |text| {
        items(text).map(|item| number::real(item, false)).collect()
    });
    let numbers = numbers.context("Lattice")?;
    let vectors = match numbers[..] {
        [a, b, c] => [[a, 0.0, 0.0], [0.0, b, 0.0], [0.0, 0.0, c]],
        _ if numbers.len() == 9 => from_fn(|row| from_fn(|axis| numbers[3 * row + axis])),
        _ => bail!(
            "Lattice: expected 9 numbers in quotes, but found {}",
            numbers.len()
        ),
    };
    let flag = |item| match item {
        "T" | "t" => Ok(true),
        "F" | "f" => Ok(false),
        _ => number::flag(item).context("pbc"),
    };
    let periodic = match Result::<Vec<_>>::from_iter(items(pbc.unwrap_or("T")).map(flag))?[..] {
        [all] => Some([all; 3]),
        [x, y, z] => Some([x, y, z]),
        _ => bail!("pbc: expected three flags, such as \"T T F\""),
    };
    Ok(lattice.or(pbc).map(|_| Cell {
        vectors,
        periodic,
        may_be_flat: false,
    }))
}

fn items(array: &str) -> impl Iterator<Item = &str> {
    array
        .split([' ', '\t', ',', ';', '[', ']'])
        .filter(|item| !item.is_empty())
}

/// The value under `wanted`, or else under that key in other letter case.
fn value<'a>(comment: &'a str, wanted: &str) -> Option<&'a str> {
    let (mut rest, mut found) = (comment.trim(), None);
    while !rest.is_empty() {
        let key = token(&mut rest);
        if let Some(after) = rest.strip_prefix('=') {
            rest = after.trim_start();
            let value = token(&mut rest);
            if key == wanted || found.is_none() && key.eq_ignore_ascii_case(wanted) {
                found = Some(value);
            }
        }
    }
    found
}

/// Takes a word, or the inside of quotes or brackets, and the blanks after it.
fn token<'a>(rest: &mut &'a str) -> &'a str {
    let (text, close) = match rest.bytes().next() {
        Some(quote @ (b'"' | b'\'')) => (&rest[1..], Some(quote)),
        Some(b'{') => (&rest[1..], Some(b'}')),
        Some(b'[') => (&rest[1..], Some(b']')),
        _ => (*rest, None),
    };
    let (mut depth, mut is_escaped) = (0, false);
    let end = text.bytes().position(|byte| {
        let is_end = !is_escaped
            && depth == 0
            && close.map_or(b" \t=".contains(&byte), |close| byte == close);
        is_escaped = !is_escaped && byte == b'\\';
        depth +=
            i32::from(close == Some(b']')) * (i32::from(byte == b'[') - i32::from(byte == b']'));
        is_end
    });
    let (token, after) = text.split_at(end.unwrap_or(text.len()));
    *rest = after.get(close.iter().len()..).unwrap_or("").trim_start();
    token
}
