//! Finds where the pairs of a text begin, and which columns hold them.

use anyhow::{Context, Result, bail, ensure};

use crate::input::lines::{self, Line};
use crate::input::row::{self, Separator};
use crate::input::{bare, number};
use crate::message::shown;

/// How the names of two columns of indices differ, as in `shape_a` and `shape_b`.
const FIRST: [&str; 8] = ["a", "i", "1", "0", "first", "source", "from", "row"];
const SECOND: [&str; 8] = ["b", "j", "2", "1", "second", "target", "to", "col"];

/// The most cells of a line that are searched for those names.
const MAX_NAMED_COLUMNS: usize = 256;

const PANDAS: &str =
    "line 1 is read as the pair 0,1; if it is pandas' header, save with header=False";

/// Whether a cell is the name of a shape, where a file may give names.
pub type IsName<'a> = &'a dyn Fn(&str) -> bool;

/// The cells of a line, and what stands between them.
type Split = (Separator, Vec<String>);

/// The form of a text of pairs.
#[derive(Default)]
pub struct Layout {
    /// The lines above the first pair.
    pub lines_above: u64,
    pub separator: Separator,
    /// Each column's name, or "".
    pub names: Vec<String>,
    /// The columns of the first and the second index.
    pub columns: [usize; 2],
    /// What the user should know about where the pairs begin.
    pub doubt: Option<String>,
}

impl Layout {
    /// `guess` gives the columns unless the user `wanted` others.
    pub fn new(names: Vec<String>, wanted: &[String], guess: Option<[usize; 2]>) -> Result<Self> {
        let (width, is_sound) = (names.len(), matches!(wanted.len(), 0 | 2));
        ensure!(is_sound, "--columns needs two different columns");
        let Some(columns) = row::chosen(&names, wanted)?.try_into().ok().or(guess) else {
            let names = shown(names.join(" ").trim()).replace("``", "without names");
            bail!("{width} columns, {names}; choose the two that hold the pair with --columns A,B");
        };
        let mut layout = Self::default();
        (layout.names, layout.columns) = (names, columns);
        Ok(layout)
    }

    /// `width` columns without names, of which the first two hold the pair unless the user `wanted` others.
    pub fn unnamed(width: usize, wanted: &[String]) -> Result<Self> {
        Self::new(vec![String::new(); width], wanted, Some([0, 1]))
    }

    /// Whether both columns are headed as bodies or links.
    pub fn is_of_bodies(&self) -> bool {
        self.columns.map(|column| heads_bodies(&self.names[column])) == [true; 2]
    }
}

fn heads_bodies(name: &str) -> bool {
    bare(name).contains("body") || bare(name).contains("link")
}

/// The only two columns whose names belong together.
pub fn named_columns(names: &[String]) -> Option<[usize; 2]> {
    if names.len() > MAX_NAMED_COLUMNS || names.iter().any(|name| number::is_meant(name)) {
        return None;
    }
    let names = &Vec::from_iter(names.iter().map(|name| bare(name)));
    let mut matches = FIRST.iter().zip(SECOND).flat_map(|(first, second)| {
        names.iter().enumerate().filter_map(move |(column, name)| {
            let partner = format!("{}{second}", name.strip_suffix(first)?);
            Some([column, names.iter().position(|name| *name == partner)?])
        })
    });
    matches.next().filter(|_| matches.next().is_none())
}

/// Finds the layout from the first lines of a text. `wanted` are the user's columns, if any.
pub fn find(head: &[Line], wanted: &[String], is_name: IsName) -> Result<Layout> {
    let is_meant = |cell: &str| number::is_meant(cell) || is_name(cell);
    let is_pair = |(_, cells): &Split| {
        let sound = count(cells, |cell| number::whole(cell).is_ok() || is_name(cell));
        sound >= 2 && (sound == count(cells, |cell| !cell.is_empty()) || !wanted.is_empty())
    };
    let headless = |line: u64, first: Split| {
        let layout = from_first_pair(head, line, first, wanted, &is_meant);
        layout.context(format!("line {line}"))
    };
    let rows = Vec::from_iter(head.iter().filter(|(_, text)| lines::is_content(text)));
    for (place, (line, text)) in rows.iter().enumerate() {
        let next = rows.get(place + 1).map(|(_, text)| &**text);
        for mut header in Separator::splits(text) {
            if let Some(columns) = as_header(&mut header, next, is_name) {
                let mut layout = Layout::new(header.1, wanted, Some(columns))?;
                (layout.lines_above, layout.separator) = (*line, header.0);
                return Ok(layout);
            }
        }
        if let Some(first) = Separator::splits(text).find(is_pair) {
            return headless(*line, first);
        }
    }
    let Some((line, text)) = rows.first() else {
        return Layout::unnamed(2, &[]);
    };
    // No row is sound, and the reader can say best what is wrong with this one.
    let near = Separator::splits(text).find(|(_, cells)| 2 * count(cells, is_meant) >= cells.len());
    let found = shown(text);
    let fault = format!("line {line}: expected two shapes such as `0,1`, but found {found}");
    headless(*line, near.context(fault)?)
}

fn count(cells: &[String], test: impl Fn(&str) -> bool) -> usize {
    cells.iter().filter(|cell| test(cell)).count()
}

/// The two columns that `names` give, if they match the `next` row.
fn as_header((by, names): &mut Split, next: Option<&str>, is_name: IsName) -> Option<[usize; 2]> {
    let below = by.split(next.unwrap_or_default())?;
    row::name_row_numbers(names, &below, *by);
    // What pandas writes for unnamed columns.
    let is_pandas = *names == ["", "0", "1"] && below.first().is_some_and(|cell| !cell.is_empty());
    let columns = named_columns(names).or(is_pandas.then_some([1, 2]))?;
    // A title may happen to hold such names, as in "Pairs of a and b".
    let is_title = next.is_some_and(|next| match by {
        Separator::Blanks => below.len() != names.len(),
        _ => !next.bytes().any(|byte| by.matches(byte)),
    });
    // Shapes may be called `wheel_a` and `wheel_b`.
    let is_header = count(&below, number::is_meant) > 0
        || count(names, is_name) < names.len()
            && (next.is_none() || count(names, heads_bodies) + count(&below, is_name) > 0);
    (is_header && !is_title).then_some(columns)
}

/// The layout of a text whose first row is on `line`, under a header of other names or none.
fn from_first_pair(
    head: &[Line],
    line: u64,
    (separator, cells): Split,
    wanted: &[String],
    is_meant: IsName,
) -> Result<Layout> {
    let above = &head[..head.partition_point(|above| above.0 < line)];
    let split = |text: &str| separator.split(text).unwrap_or(vec![text.replace('"', "")]);
    let rows = above.iter().filter(|(_, text)| lines::is_content(text));
    let (mut rows, width) = (rows.map(|(line, text)| (line, split(text))), cells.len());
    let is_damaged_pair = |(_, row): &(_, Vec<String>)| match row.len() == width {
        true => count(row, is_meant) > 0,
        false => row.first().is_some_and(|cell| is_meant(cell)),
    };
    let (mut names, mut lines_above, mut doubt) = (vec![String::new(); width], line - 1, None);
    let mut margin = cells.iter().take_while(|cell| cell.is_empty()).count();

    let header = rows.clone().next_back().filter(|row| !is_damaged_pair(row));
    if let Some((line, row)) = header.filter(|(_, row)| row.len() == width) {
        margin = margin.max(usize::from(width > 2 && row::heads_row_numbers(&row[0])));
        doubt = Some(format!("line {line} is read as a header, not as a pair"));
        names = row;
    } else if let Some((line, _)) = rows.find(is_damaged_pair) {
        // Anything may stand above a header. Without one, the reader must get to report a damaged pair.
        lines_above = line - 1;
    } else if let Some(comment) = above.last().and_then(|(_, text)| lines::comment(text)) {
        let fitting = Separator::splits(comment).find(|(_, names)| names.len() == width);
        names = fitting.map_or(names, |(_, names)| names);
    } else if matches!(head, [(1, first), _, ..] if ["0,1", "0;1", "0\t1"].contains(&&**first)) {
        doubt = Some(PANDAS.into());
    }
    let filled = (margin..width).filter(|&column| !cells[column].is_empty());
    let guess = Vec::from_iter(filled).try_into().ok();
    let mut layout = Layout::new(names, wanted, guess.or((width == 2).then_some([0, 1])))?;
    (layout.lines_above, layout.separator, layout.doubt) = (lines_above, separator, doubt);
    Ok(layout)
}
