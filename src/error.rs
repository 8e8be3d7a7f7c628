//! What can go wrong.

use std::fmt;

use crate::Backend;

/// The result of any call that checks its input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Bad input, with its place and value. Positions count from 0, whatever the list counts from.
///
/// Match on its variants and numbers: its messages, and the text in its fields, may be reworded.
///
/// ```
/// use pairsieve::{Error, Filter, FilterTable, Sieve};
///
/// let table = FilterTable::from_filters(&[Filter::DEFAULT; 2])?;
/// let error = Sieve::serial().count(&table, &[[0i32, 1], [1, -1]]).unwrap_err();
/// assert!(matches!(error, Error::IndexOutOfRange { position: 1, index: -1, .. }));
/// # Ok::<(), pairsieve::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A pair names a shape that the table does not have.
    #[non_exhaustive]
    IndexOutOfRange {
        /// The first pair that has a bad index.
        position: usize,
        /// That index, as the caller wrote it.
        index: i128,
        /// The length of the table.
        shapes: usize,
    },
    /// An edit or a query names a shape that the table does not have.
    #[non_exhaustive]
    NoSuchShape {
        /// The index given.
        index: usize,
        /// The length of the table.
        shapes: usize,
    },
    /// An edit names a shape that was removed.
    #[non_exhaustive]
    RemovedShape {
        /// The index given.
        index: usize,
    },
    /// A value is too wide for the engine, or a layer lies past the matrix.
    #[non_exhaustive]
    OutOfRange {
        /// `"category"`, `"mask"`, `"group"` or `"layer"`.
        field: &'static str,
        /// The shape that holds the value, where there is one.
        shape: Option<usize>,
        /// The value given.
        value: i128,
        /// What the field may hold, in words.
        allowed: String,
    },
    /// Arrays that belong together differ in length.
    #[non_exhaustive]
    LengthMismatch {
        /// The array that differs.
        field: &'static str,
        /// Its length.
        len: usize,
        /// The length that the others ask of it.
        expected: usize,
    },
    /// The caller's slice cannot hold the result.
    #[non_exhaustive]
    OutputTooSmall {
        /// Which output, in words.
        field: &'static str,
        /// The length that would have been enough.
        needed: usize,
        /// The length of the slice.
        capacity: usize,
    },
    /// An offset, start, count or id of a neighbour list's row does not fit the list.
    #[non_exhaustive]
    BadOffset {
        /// `"offset"`, `"start"`, `"count"` or `"row id"`.
        field: &'static str,
        /// Where it stands in its array.
        position: usize,
        /// Its value, as the caller wrote it.
        value: i128,
        /// What is wrong with it, in words.
        problem: &'static str,
    },
    /// This CPU cannot run the backend asked for.
    #[non_exhaustive]
    BackendUnavailable {
        /// The backend asked for.
        backend: Backend,
    },
    /// The system would not start a pool's threads.
    #[non_exhaustive]
    ThreadsUnavailable {
        /// How many were asked for.
        count: usize,
    },
    /// No engine or backend has this name.
    #[non_exhaustive]
    UnknownName {
        /// `"engine"` or `"backend"`.
        what: &'static str,
        /// The name given.
        name: String,
        /// The names that exist.
        known: Vec<&'static str>,
    },
    /// There are more shapes or layers than the library can hold.
    #[non_exhaustive]
    TooMany {
        /// `"shapes"` or `"layers"`.
        what: &'static str,
        /// How many were given.
        count: usize,
        /// How many fit.
        limit: usize,
    },
    /// No layer has this name.
    #[non_exhaustive]
    UnknownLayer {
        /// The name given.
        name: String,
        /// The layer whose list holds it, where there is one.
        listed_by: Option<String>,
        /// The nearest name that exists, if any is near.
        suggestion: Option<String>,
    },
    /// Two layers have one name.
    #[non_exhaustive]
    DuplicateLayer {
        /// That name.
        name: String,
    },
    /// No masks were found for the layers within the engine's fields.
    #[non_exhaustive]
    OutOfBits {
        /// How many differently behaving layers there are.
        kinds: usize,
        /// The fewest bits found to be enough.
        needed: usize,
        /// The width of the engine's fields.
        available: usize,
    },
    /// A shape's box or point cannot be searched.
    #[non_exhaustive]
    BadCoordinate {
        /// The first shape that has such a coordinate.
        shape: usize,
        /// Whether it is of a search's second set, and counts from the start of that.
        is_in_second_set: bool,
        /// Its axis: 0, 1 or 2.
        axis: usize,
        /// What is wrong with it, in words.
        problem: &'static str,
    },
    /// A search's cutoff, cell or other setting cannot be used.
    #[non_exhaustive]
    BadArgument {
        /// Such as `"cutoff"`, `"cell"` or `"owned"`.
        name: &'static str,
        /// What is wrong with it, in words.
        problem: &'static str,
    },
    /// A periodic axis of a [cell](crate::Cell::from_numbers) has a length of 0 or less.
    #[non_exhaustive]
    BadCellLength {
        /// The first such axis: 0, 1 or 2.
        axis: usize,
        /// Its length, as text.
        length: String,
    },
    /// One item of a search's radii, types, cutoffs, offsets or cells cannot be used.
    #[non_exhaustive]
    BadItem {
        /// The array.
        name: &'static str,
        /// The item's place in it, or its row in a matrix.
        index: usize,
        /// Its column in a matrix.
        column: Option<usize>,
        /// What is wrong with it, in words.
        problem: &'static str,
    },
    /// The caller [asked](crate::Query::interrupted_by) for a search to end.
    Interrupted,
    /// A search found more pairs than its caller allows.
    #[non_exhaustive]
    TooManyPairs {
        /// How many are allowed.
        limit: usize,
    },
    /// The system refused the memory that a call needs.
    #[non_exhaustive]
    OutOfMemory {
        /// What it is needed for, in words.
        what: &'static str,
    },
    /// An option makes no sense, alone or with another.
    #[non_exhaustive]
    Conflict {
        /// Which and why, in words.
        reason: &'static str,
    },
}

impl Error {
    /// A binding's caller can write to a list that a call is reading.
    pub(crate) const CHANGED: Self = Self::Conflict {
        reason: "another thread changed the list during the call",
    };

    /// Names the shape in an error that was found in a bare value.
    pub(crate) fn in_shape(mut self, index: usize) -> Self {
        if let Self::OutOfRange { shape, .. } = &mut self {
            *shape = Some(index);
        }
        self
    }

    pub(crate) fn bad_coordinate(shape: usize, axis: usize, problem: &'static str) -> Self {
        Self::BadCoordinate {
            shape,
            is_in_second_set: false,
            axis,
            problem,
        }
    }

    pub(crate) fn in_second_set(mut self) -> Self {
        if let Self::BadCoordinate {
            is_in_second_set, ..
        } = &mut self
        {
            *is_in_second_set = true;
        }
        self
    }

    pub(crate) fn bad_item(
        name: &'static str,
        index: usize,
        column: Option<usize>,
        problem: &'static str,
    ) -> Self {
        Self::BadItem {
            name,
            index,
            column,
            problem,
        }
    }

    /// Names the output that was too small, in a call that has several.
    pub(crate) fn in_output(mut self, name: &'static str) -> Self {
        if let Self::OutputTooSmall { field, .. } = &mut self {
            *field = name;
        }
        self
    }

    /// Finds the item of `all` called `name`, in any letter case.
    pub(crate) fn look_up<T: Copy>(
        what: &'static str,
        name: &str,
        all: &[T],
        name_of: fn(T) -> &'static str,
    ) -> Result<T> {
        let found = all
            .iter()
            .find(|&&item| name_of(item).eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| Self::UnknownName {
            what,
            name: name.to_owned(),
            known: all.iter().copied().map(name_of).collect(),
        })
    }

    pub(crate) fn check_len(field: &'static str, len: usize, expected: usize) -> Result<()> {
        if len == expected {
            Ok(())
        } else {
            Err(Self::LengthMismatch {
                field,
                len,
                expected,
            })
        }
    }

    pub(crate) fn check_count(what: &'static str, count: usize, limit: usize) -> Result<()> {
        if count <= limit {
            Ok(())
        } else {
            Err(Self::TooMany { what, count, limit })
        }
    }
}

/// Makes room for `len` items in all, where the system may refuse.
#[inline]
pub(crate) fn reserve<T>(items: &mut Vec<T>, len: usize, what: &'static str) -> Result<()> {
    (items.try_reserve(len.saturating_sub(items.len()))).map_err(|_| Error::OutOfMemory { what })
}

/// Makes room for `more` items. A long list grows by an eighth, where doubling would set a call's peak.
#[inline(always)]
pub(crate) fn grow<T>(items: &mut Vec<T>, more: usize, what: &'static str) -> Result<()> {
    const LONG: usize = 1 << 16;
    match items.len() {
        len if len + more <= items.capacity() => Ok(()),
        len if len * size_of::<T>() < LONG => reserve(items, len + more, what),
        len => (items.try_reserve_exact(more + len / 8)).map_err(|_| Error::OutOfMemory { what }),
    }
}

/// Makes it `len` items long, where the system may refuse. Those that it has stay as they are.
#[inline]
pub(crate) fn resize<T: Clone + Default>(
    items: &mut Vec<T>,
    len: usize,
    what: &'static str,
) -> Result<()> {
    reserve(items, len, what)?;
    items.resize(len, T::default());
    Ok(())
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::IndexOutOfRange {
                position,
                index,
                shapes,
            } => {
                write!(
                    f,
                    "pair {position}: index {index} is outside the table of {shapes} shapes"
                )
            }
            Self::NoSuchShape { index, shapes } => {
                write!(f, "index {index} is outside the table of {shapes} shapes")
            }
            Self::RemovedShape { index } => write!(f, "shape {index} was removed"),
            Self::OutOfRange {
                field,
                shape,
                value,
                allowed,
            } => {
                if let Some(shape) = shape {
                    write!(f, "shape {shape}: ")?;
                }
                write!(f, "{field} {value} ")?;
                if matches!(*field, "category" | "mask") {
                    write!(f, "({value:#x}) ")?;
                }
                write!(f, "is out of range: {allowed}")
            }
            Self::LengthMismatch {
                field,
                len,
                expected,
            } => {
                write!(f, "{field} has length {len}, but should have {expected}")
            }
            Self::OutputTooSmall {
                field,
                needed,
                capacity,
            } => {
                write!(
                    f,
                    "{field} has room for {capacity} items, but {needed} are needed"
                )
            }
            Self::BadOffset {
                field,
                position,
                value,
                problem,
            } => {
                write!(f, "{field} {position} is {value}, which {problem}")
            }
            Self::BackendUnavailable { backend } => {
                let usable: Vec<_> = Backend::available().map(Backend::name).collect();
                write!(
                    f,
                    "this CPU cannot run the {backend} backend; it has {}",
                    usable.join(", ")
                )
            }
            Self::UnknownName { what, name, known } => {
                write!(
                    f,
                    "unknown {what} {name:?}; choose from {}",
                    known.join(", ")
                )
            }
            Self::TooMany { what, count, limit } => {
                write!(f, "{count} {what} are more than the limit of {limit}")
            }
            Self::UnknownLayer {
                name,
                listed_by,
                suggestion,
            } => {
                if let Some(layer) = listed_by {
                    write!(f, "layer {layer:?} lists the ")?;
                }
                write!(f, "unknown layer {name:?}")?;
                suggestion
                    .iter()
                    .try_for_each(|near| write!(f, "; did you mean {near:?}?"))
            }
            Self::DuplicateLayer { name } => write!(f, "layer {name:?} is declared twice"),
            Self::OutOfBits {
                kinds,
                needed,
                available,
            } => write!(
                f,
                "these layers would take {needed} bits, the fewest found for their {kinds} kinds, \
                 but there are only {available}; make more layers behave alike, or filter by the layer matrix"
            ),
            Self::BadCoordinate {
                shape,
                is_in_second_set,
                axis,
                problem,
            } => {
                let set = if *is_in_second_set {
                    " of `others`"
                } else {
                    ""
                };
                write!(f, "shape {shape}{set}, axis {axis}: {problem}")
            }
            Self::BadCellLength { axis, length } => write!(
                f,
                "axis {axis} is periodic, but has length {length}; mark open axes in `periodic`"
            ),
            Self::BadItem {
                name,
                index,
                column,
                problem,
            } => match column {
                Some(column) => write!(f, "`{name}[{index}, {column}]` {problem}"),
                None => write!(f, "`{name}[{index}]` {problem}"),
            },
            Self::ThreadsUnavailable { count } => write!(f, "cannot start {count} threads"),
            Self::Interrupted => f.write_str("the search was interrupted"),
            Self::BadArgument { name, problem } => write!(f, "`{name}` {problem}"),
            Self::TooManyPairs { limit } => {
                write!(
                    f,
                    "more than the limit of {limit} pairs were found; `max_pairs` sets that limit"
                )
            }
            Self::OutOfMemory { what } => write!(f, "there is not enough memory for {what}"),
            Self::Conflict { reason } => f.write_str(reason),
        }
    }
}

impl std::error::Error for Error {}
