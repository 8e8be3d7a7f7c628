//! Plain and extended XYZ: a count, a comment that may give the cell and the columns, and the atoms.

use std::array::from_fn;

use anyhow::{Context, Result, bail, ensure};

use super::frame::{Cell, Frame, Request};
use super::{atoms, names};
use crate::input::lines::{self, Line, Lines};
use crate::input::number;
use crate::message::shown;

const MAX_COLUMNS: usize = 1 << 16;
const POSITIONS: &str = "pos:0 pos:1 pos:2, positions:0 positions:1 positions:2, x y z";

/// A table too may have a number above it, but then it has a header, or at most three columns.
pub fn recognises(head: &[Line]) -> bool {
    let mut content = head.iter().filter(|(_, line)| lines::is_content(line));
    let Some((start, _)) = content.next().filter(|(_, line)| count(line).is_some()) else {
        return false;
    };
    let comment = head.iter().find(|line| line.0 == start + 1);
    let atom = content.find(|line| line.0 > start + 1).or(comment);
    let [comment, atom] = [comment, atom].map(|line| line.map_or("", |line| &line.1));
    let (header, atom) = (names::words(comment), atoms::words(atom));
    let is_number = |word: &&str| number::real(word, true).is_ok();
    let has_element = !atom.first().is_some_and(is_number);
    let is_usual = has_element && header.get(1..4).is_some_and(|axes| axes == ["x", "y", "z"]);
    let has_header = names::are_spatial(&header) && header.len() == atom.len() && !is_usual;
    let is_atom = atom.get(1).is_none_or(is_number) && (has_element || atom.len() >= 4);
    is_atom && !has_header
        || value(comment, "Lattice")
            .or(value(comment, "Properties"))
            .is_some()
}

fn count(line: &str) -> Option<u64> {
    atoms::words(line).join(" ").parse().ok()
}

pub fn read_frame(first: String, lines: &mut Lines, request: &Request) -> Result<Frame> {
    let unlike = || format!("expected the number of atoms, but found {}", shown(&first));
    let count = request.rows(count(&first).with_context(unlike)?)?;
    let comment = String::from(lines.read()?.context("cut short before the atoms")?);
    let [listed, lattice, pbc] = ["Properties", "Lattice", "pbc"].map(|key| {
        let (value, start) = (value(&comment, key), format!("{key}="));
        let mut words = comment.split([' ', '"', '\'', ',', ';']);
        let is_hidden = value.is_none() && words.any(|word| word.starts_with(&start));
        ensure!(
            !is_hidden,
            "`{key}` is inside another value; check the quotes"
        );
        Ok(value)
    });
    let (listed, lattice, pbc) = (listed?, lattice?, pbc?);
    let mut names = properties(listed.unwrap_or("element:S:1:x:R:1:y:R:1:z:R:1"))?;
    let width = listed.map(|_| names.len());
    // Further columns of a plain file can be chosen by number.
    names.resize(width.unwrap_or(32), String::new());
    let mut rows = atoms::start(&names, POSITIONS, request)?;
    let cell = listed.or(lattice).or(pbc).map(|_| cell(lattice, pbc));
    rows.frame.cell = cell.transpose()?;
    rows.frame.timestep = value(&comment, "Timestep").and_then(|step| step.parse().ok());
    atoms::read(lines, &mut rows, count, width, false)?;
    rows.finish()
}

/// The name of each column. Those of a vector end in `:0`, `:1` and so on.
fn properties(text: &str) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for property in Vec::from_iter(text.trim_end_matches([',', ';']).split(':')).chunks(3) {
        let (name, count) = (property[0], property.get(2).map(|count| count.parse()));
        match count {
            Some(Ok(1_u16)) => names.push(name.into()),
            Some(Ok(count @ 2..)) => names.extend((0..count).map(|at| format!("{name}:{at}"))),
            _ => bail!("{} is not `name:type:count`", shown(&property.join(":"))),
        }
        let fits = names.len() <= MAX_COLUMNS && name.len() <= 256;
        ensure!(
            fits,
            "past the limit of {MAX_COLUMNS} columns, or 256 bytes a name"
        );
    }
    Ok(names)
}

fn cell(lattice: Option<&str>, pbc: Option<&str>) -> Result<Cell> {
    let numbers = items(lattice.unwrap_or("0 0 0")).map(|item| number::real(item, false));
    let vectors = match Result::<Vec<_>>::from_iter(numbers).context("Lattice")?[..] {
        [a, b, c] => [[a, 0.0, 0.0], [0.0, b, 0.0], [0.0, 0.0, c]],
        ref all if all.len() == 9 => from_fn(|row| from_fn(|axis| all[3 * row + axis])),
        _ => bail!("`Lattice` needs 9 numbers in quotes"),
    };
    let flags = items(pbc.or(lattice.and(Some("T T T"))).unwrap_or("F F F"));
    let flags = flags.map(|item| match item {
        "T" | "F" => Some(item == "T"),
        _ => number::flag(item).ok(),
    });
    let periodic = Option::<Vec<_>>::from_iter(flags).and_then(|flags| flags.try_into().ok());
    ensure!(
        periodic.is_some(),
        "`pbc` needs three flags, as in \"T T F\""
    );
    Ok(Cell { vectors, periodic })
}

fn items(array: &str) -> impl Iterator<Item = &str> {
    (array.split([' ', '\t', ',', ';', '[', ']'])).filter(|item| !item.is_empty())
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
    let brackets = [b"\"\"", b"''", b"{}", b"[]"].map(|&[open, close]| (open, close));
    let pair = (brackets.into_iter()).find(|pair| rest.as_bytes().first() == Some(&pair.0));
    let (text, mut depth, mut is_escaped) = (&rest[pair.iter().len()..], 1, false);
    let end = text.bytes().position(|byte| {
        match pair {
            _ if is_escaped => {}
            Some((_, close)) if byte == close => depth -= 1,
            Some((open, _)) => depth += i32::from(byte == open),
            None => depth -= i32::from(b" \t=".contains(&byte)),
        }
        is_escaped = !is_escaped && byte == b'\\';
        depth == 0
    });
    let (token, after) = text.split_at(end.unwrap_or(text.len()));
    *rest = after.get(pair.iter().len()..).unwrap_or("").trim_start();
    token
}
