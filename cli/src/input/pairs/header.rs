//! Finds where the pairs of a text begin, and which columns hold them.

use anyhow::{Result, bail, ensure};

use crate::input::lines::{self, Line};
use crate::input::row::{self, Separator};
use crate::input::{bare, number};
use crate::message::shown;

/// How the names of two columns of indices differ, as in `shape_a` and `shape_b`.
const ENDINGS: [[&str; 2]; 8] = [
    ["a", "b"],
    ["i", "j"],
    ["1", "2"],
    ["0", "1"],
    ["first", "second"],
    ["source", "target"],
    ["from", "to"],
    ["row", "col"],
];

/// The most cells of a line that are searched for those names.
const MAX_NAMED_COLUMNS: usize = 256;

pub const ASK: &str = "nothing shows which two hold the pair; choose them with --columns A,B";

/// Whether a cell is the name of a shape, where a file may give names.
type IsName<'a> = &'a dyn Fn(&str) -> bool;

/// The form of a text of pairs.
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
    pub fn new(
        lines_above: u64,
        separator: Separator,
        names: Vec<String>,
        columns: [usize; 2],
    ) -> Self {
        let doubt = None;
        Self {
            lines_above,
            separator,
            names,
            columns,
            doubt,
        }
    }

    /// Whether both columns are headed as bodies or links.
    pub fn is_of_bodies(&self) -> bool {
        self.columns
            .iter()
            .all(|&column| heads_bodies(&self.names[column]))
    }
}

fn heads_bodies(name: &str) -> bool {
    ["body", "link"]
        .iter()
        .any(|word| bare(name).contains(word))
}

/// Finds the layout from the first lines of a text. `wanted` are the user's columns, if any.
pub fn find(head: &[Line], wanted: &[String], is_name: IsName) -> Result<Layout> {
    let is_meant = |cell: &String| number::is_meant(cell) || is_name(cell);
    let is_pair = |cells: &[String]| {
        let filled = cells.iter().filter(|cell| !cell.is_empty());
        let sound = filled
            .clone()
            .filter(|cell| number::whole(cell).is_ok() || is_name(cell));
        sound.count()
            >= if wanted.is_empty() {
                filled.count().max(2)
            } else {
                2
            }
    };
    let rows = || head.iter().filter(|(_, line)| lines::is_content(line));
    for (&(number, ref line), next) in rows().zip(rows().skip(1).map(Some).chain([None])) {
        let next = next.map(|(_, line)| &**line);
        if let Some(mut layout) = named_header(number, line, next, is_name) {
            layout.columns = chosen(&layout.names, wanted)?.unwrap_or(layout.columns);
            return Ok(layout);
        }
        if let Some((separator, cells)) = Separator::splits(line).find(|(_, cells)| is_pair(cells))
        {
            return from_first_pair(head, number, separator, &cells, wanted, is_name);
        }
    }
    let Some((number, line)) = rows().next() else {
        return Ok(Layout::new(
            0,
            Separator::Comma,
            vec![String::new(); 2],
            [0, 1],
        ));
    };
    // No row is sound, and the reader can say best what is wrong with this one.
    let is_near =
        |cells: &[String]| cells.iter().filter(|cell| is_meant(cell)).count() * 2 >= cells.len();
    match Separator::splits(line).find(|(_, cells)| is_near(cells)) {
        Some((separator, cells)) => {
            from_first_pair(head, *number, separator, &cells, wanted, is_name)
        }
        None => bail!(
            "line {number}: expected two shapes such as `0,1`, but found {}",
            shown(line)
        ),
    }
}

/// The layout under `line`, if its cells name the two columns and match the row below.
fn named_header(number: u64, line: &str, next: Option<&str>, is_name: IsName) -> Option<Layout> {
    Separator::splits(line).find_map(|(separator, mut names)| {
        let below = next.map_or(Some(Vec::new()), |next| separator.split(next))?;
        let has_numbers = below.iter().any(|cell| number::is_meant(cell));
        if let Some(next) = next {
            row::name_row_numbers(&mut names, &below, separator);
            // A title may happen to hold such names, as in "Pairs of a and b".
            let is_title = match separator {
                Separator::Blanks => below.len() != names.len(),
                _ => !next.bytes().any(|byte| separator.matches(byte)),
            };
            if is_title
                || !(has_numbers
                    || names.iter().any(|name| heads_bodies(name))
                    || below.iter().any(|cell| is_name(cell)))
            {
                return None;
            }
        }
        // What pandas writes for unnamed columns.
        let is_from_pandas =
            names == ["", "0", "1"] && below.first().is_some_and(|cell| !cell.is_empty());
        let columns = is_from_pandas
            .then_some([1, 2])
            .or_else(|| named_columns(&names))?;
        // Shapes may be called `wheel_a` and `wheel_b`.
        let is_pair = !has_numbers && names.iter().all(|name| is_name(name));
        (!is_pair).then(|| Layout::new(number, separator, names, columns))
    })
}

/// The only two columns whose names belong together.
pub fn named_columns(names: &[String]) -> Option<[usize; 2]> {
    if names.len() > MAX_NAMED_COLUMNS || names.iter().any(|name| number::is_meant(name)) {
        return None;
    }
    let names = &Vec::from_iter(names.iter().map(|name| bare(name)));
    let mut matches = ENDINGS.iter().flat_map(|[first, second]| {
        names.iter().enumerate().filter_map(move |(column, name)| {
            let partner = format!("{}{second}", name.strip_suffix(first)?);
            Some([column, names.iter().position(|name| *name == partner)?])
        })
    });
    matches.next().filter(|_| matches.next().is_none())
}

/// The two columns that the user `wanted`, if any.
pub fn chosen(names: &[String], wanted: &[String]) -> Result<Option<[usize; 2]>> {
    ensure!(
        matches!(wanted.len(), 0 | 2),
        "--columns needs two different columns"
    );
    Ok(row::chosen(names, wanted)?.try_into().ok())
}

/// The layout of a text whose first row is `cells`, on line `number`, under a header of other names or none.
fn from_first_pair(
    head: &[Line],
    number: u64,
    separator: Separator,
    cells: &[String],
    wanted: &[String],
    is_name: IsName,
) -> Result<Layout> {
    let width = cells.len();
    let split = |line: &str| {
        separator
            .split(line)
            .unwrap_or_else(|| vec![line.replace('"', "")])
    };
    let is_damaged_pair = |row: &[String]| {
        let mut meant = row
            .iter()
            .map(|cell| number::is_meant(cell) || is_name(cell));
        meant.next() == Some(true) || (row.len() == width && meant.any(|is_meant| is_meant))
    };
    let above = || head.iter().take_while(|(above, _)| *above < number);
    let rows_above = || above().filter(|(_, line)| lines::is_content(line));
    let mut layout = Layout::new(number - 1, separator, vec![String::new(); width], [0, 1]);
    let mut margin = cells.iter().take_while(|cell| cell.is_empty()).count();

    let header = rows_above()
        .last()
        .map(|(number, line)| (number, split(line)));
    if let Some((number, names)) =
        header.filter(|(_, names)| names.len() == width && !is_damaged_pair(names))
    {
        margin = margin.max(usize::from(width > 2 && row::heads_row_numbers(&names[0])));
        layout.doubt = Some(format!(
            "line {number} is read as a header, and not as a pair"
        ));
        layout.names = names;
    } else if let Some((number, _)) = rows_above().find(|(_, line)| is_damaged_pair(&split(line))) {
        // Anything may stand above a header. Without one, the reader must get to report a damaged pair.
        layout.lines_above = number - 1;
    } else if let Some(comment) = above().last().and_then(|(_, line)| lines::comment(line)) {
        let names = Separator::splits(comment).find(|(_, names)| names.len() == width);
        layout.names = names.map_or(layout.names, |(_, names)| names);
    } else if matches!(head, [(1, first), _, ..] if ["0,1", "0;1", "0\t1"].contains(&&**first)) {
        let doubt =
            "line 1 is read as the pair 0,1; if it is pandas' header, save with header=False";
        layout.doubt = Some(doubt.into());
    }
    let filled = Vec::from_iter((margin..width).filter(|&column| !cells[column].is_empty()));
    let columns = chosen(&layout.names, wanted)?.or(filled.try_into().ok());
    ensure!(
        columns.is_some() || width == 2,
        "line {number}: {width} columns, and {ASK}"
    );
    layout.columns = columns.unwrap_or([0, 1]);
    Ok(layout)
}
