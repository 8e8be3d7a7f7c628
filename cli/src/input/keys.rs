//! Columns of ids and names. A shape's index is its row, so these only serve to notice files that disagree.

use super::{bare, number, row};

/// What several shapes share. Its ids and names say nothing about the order of the rows.
const SHARED: &str = "body link parent world env group layer type class category species atomic \
    material mesh model mol molecule res residue chain cluster cell frame";

/// The most keys of a file that are kept, as each is compared with each of another file.
pub const MAX_KEYS: usize = 16;

/// Whole headings of a column of ids, and their endings.
const IDS: &str = "i n no nr key atom particle bead grain point box object shape geom node";
const ID_ENDINGS: [&str; 7] = ["id", "ids", "idx", "index", "tag", "serial", "number"];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    /// What pandas or a spreadsheet adds, which counts only in a file without ids.
    #[default]
    RowNumber,
    Id,
    Name,
}

/// One column that tells shapes apart.
#[derive(Clone, Default)]
pub struct Key {
    pub heading: String,
    pub role: Role,
    /// A line for each row, with numbers in decimal and text in lower case.
    pub values: String,
    pub len: usize,
    pub has_text: bool,
}

impl Key {
    /// An empty column, if `heading` is that of ids or names.
    pub fn new(heading: &str) -> Option<Self> {
        let name = bare(heading);
        let ends_in = |endings: &[&str]| {
            let mut stems = endings.iter().filter_map(|end| name.strip_suffix(end));
            stems.any(|stem| !SHARED.split(' ').any(|shared| stem.ends_with(shared)))
        };
        let is_id = ends_in(&ID_ENDINGS) || IDS.split(' ').any(|id| id == name);
        let mut key = Self::default();
        (key.heading, key.role) = match heading.into() {
            heading if name != "id" && row::heads_row_numbers(&name) => (heading, Role::RowNumber),
            heading if ends_in(&["name", "label"]) => (heading, Role::Name),
            heading => (heading, is_id.then_some(Role::Id)?),
        };
        Some(key)
    }

    pub fn of_names(names: &[String]) -> Option<Self> {
        let mut key = Self::new("name").filter(|_| !names.is_empty())?;
        (names.iter().enumerate()).for_each(|(row, name)| key.set(row, name.trim()));
        Some(key)
    }

    /// Gives `row` its value. Rows come in order, and those passed over have none.
    pub fn set(&mut self, row: usize, cell: &str) {
        if cell.is_empty() || row < self.len {
            return;
        }
        self.values += &"\n".repeat(row - self.len);
        self.len = row + 1;
        if let Some(Ok(id)) = number::is_meant(cell).then(|| number::whole(cell)) {
            self.values += itoa::Buffer::new().format(id);
        } else {
            self.has_text = true;
            self.values += &cell.to_lowercase().replace('\n', " ");
        }
        self.values.push('\n');
    }
}
