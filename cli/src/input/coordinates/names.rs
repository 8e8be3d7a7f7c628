//! Which columns hold the coordinates. Names must leave no doubt; otherwise the user chooses.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};

use super::frame::Kind;
use crate::input::keys::Key;
use crate::input::{bare, number};
use crate::message::shown;

/// What may stand before or after an axis. Single letters also name momenta and velocities.
const POINTS: &str = " pos position coord point points p r u c";

/// The same for the lower and the upper bound of a box, two by two.
const BOXES: &str = "min max mins maxs lower upper lowerbound upperbound lo hi low high 0 1 1 2";

/// Names that show a line to be a header, though they are no Cartesian coordinates.
const OTHERS: &str = "left right top bottom width height w h lat lon latitude longitude theta phi";

/// Names of numbers that are known to be no position.
const PROPERTIES: &str = "r radius radii diameter size area mass weight density q charge type \
    element species class color colour mol molecule body world group category mask layer static \
    time step frame temperature pressure energy speed angle vx vy vz fx fy fz ix iy iz";

const UNITS: &str = "km m cm mm um µm nm å ang angstrom px";

pub fn advice(kind: Kind) -> String {
    let need = match kind {
        Kind::Points => "points need the columns `x,y` or `x,y,z`",
        Kind::Boxes => "boxes need `xmin,ymin,xmax,ymax`, with `zmin` and `zmax` in 3D",
    };
    format!("{need}; choose others with --columns")
}

pub fn is_among(words: &str, name: &str) -> bool {
    words.split(' ').any(|word| word == name)
}

/// A name and its unit, both bare, as in `x [nm]` or `x_nm`.
fn parts(name: &str) -> (String, String) {
    let name = name.trim_start_matches(['(', '[']);
    let suffix = || name.rsplit_once(['_', '/', ' ']);
    let suffix = || suffix().filter(|(_, unit)| is_among(UNITS, &bare(unit)));
    let split = name.split_once(['(', '[']).or_else(suffix);
    let (name, unit) = split.unwrap_or((name, ""));
    (bare(name), bare(unit))
}

/// The axis that a bare `name` gives with `mark`. After a word it may be a number, as in `Points:0`.
fn axis(name: &str, mark: &str) -> Option<usize> {
    let axis = name.strip_prefix(mark).or(name.strip_suffix(mark))?;
    let among = |axes: [&str; 3]| axes.iter().position(|known| *known == axis);
    among(["x", "y", "z"]).or(among(["0", "1", "2"]).filter(|_| mark.len() > 2))
}

/// The axis of a column such as `xu` or `pos:0`.
pub fn axis_of(name: &str) -> Option<usize> {
    let (name, marks) = (bare(name), ["", "u", "s", "su", "pos"]);
    marks.iter().find_map(|mark| axis(&name, mark))
}

/// The words of a header. A unit in brackets stays with the word before it.
pub fn words(text: &str) -> Vec<String> {
    let (mut words, mut is_in_unit) = (Vec::<String>::new(), false);
    for word in text.split([',', ';', ' ', '\t']) {
        is_in_unit |= word.starts_with(['(', '[']) && !is_spatial(word);
        match words.last_mut() {
            Some(name) if is_in_unit => name.push_str(word),
            _ if is_in_unit || bare(word).is_empty() => {}
            _ => words.push(word.into()),
        }
        is_in_unit &= !word.contains([')', ']']);
    }
    words
}

pub fn is_spatial(name: &str) -> bool {
    let (name, mut marks) = (parts(name).0, POINTS.split(' ').chain(BOXES.split(' ')));
    marks.any(|mark| axis(&name, mark).is_some()) || is_among(OTHERS, &name)
}

/// Whether `name` is that of a fraction of the cell, as LAMMPS's `xs` and `xsu` are.
pub fn is_fraction(name: &str) -> bool {
    let (stem, whole) = (parts(name).0, bare(name));
    ["s", "su"].iter().any(|mark| axis(&stem, mark).is_some())
        || ["frac", "scaled"].iter().any(|word| whole.contains(word))
}

/// The bare names that are the x or the y of any vector, such as `vx` beside `vy`.
fn planar(names: &[String]) -> HashSet<String> {
    let all = HashSet::<String>::from_iter(names.iter().map(|name| parts(name).0));
    let twins = all.iter().flat_map(|x| {
        let first = x.strip_prefix('x').map(|rest| format!("y{rest}"));
        let last = x.strip_suffix('x').map(|rest| format!("{rest}y"));
        let y = first.into_iter().chain(last).find(|y| all.contains(y));
        y.map(|y| [x.clone(), y])
    });
    twins.flatten().collect()
}

/// Whether `names` are meant for coordinates, be they understood or not.
pub fn are_spatial(names: &[String]) -> bool {
    names.iter().filter(|name| is_spatial(name)).count() >= 2 || !planar(names).is_empty()
}

/// The columns of each corner's axes, under `names` and above the cells of `first_row`.
pub fn columns(
    names: &[String],
    first_row: &[String],
    kind: Kind,
    has_other_use: &dyn Fn(usize) -> bool,
) -> Result<Vec<usize>> {
    let stems = Vec::from_iter(names.iter().map(|name| parts(name).0));
    let marks = Vec::from_iter([POINTS, BOXES][kind as usize - 1].split(' '));
    let (sets, advice) = (marks.chunks(kind as usize), advice(kind));
    // Plain positions come first, then LAMMPS's unwrapped ones, then those that a letter marks.
    let ranked = sets.filter_map(|marks| {
        let columns = complete(&stems, marks)?;
        let is_letter = matches!(marks, [mark] if mark.len() == 1);
        let rank = u8::from(is_letter) + u8::from(is_letter && stems[columns[0]] != "xu");
        Some((rank, columns))
    });
    let mut ranked = Vec::from_iter(ranked);
    ranked.sort();
    let (rank, columns) = match &ranked[..] {
        [best] => best,
        [best, next, ..] if best.0 < next.0 => best,
        _ => {
            expect_lengths(names)?;
            let names = shown(&names.join(","));
            bail!("the names {names} are unclear; {advice}")
        }
    };
    let chosen = Vec::from_iter(columns.iter().map(|&column| names[column].clone()));
    expect_lengths(&chosen)?;
    let units = chosen.iter().map(|name| parts(name).1);
    let units = HashSet::<String>::from_iter(units.filter(|unit| !unit.is_empty()));
    let chosen = shown(&chosen.join(","));
    ensure!(units.len() <= 1, "{chosen} differ in their units");

    let could_be_position = |&column: &usize| {
        let (stem, cell) = (
            &stems[column],
            first_row.get(column).map_or("", |cell| cell),
        );
        let is_known = match &**stem {
            "" => column == 0 || cell.is_empty(),
            _ => is_among(PROPERTIES, stem) || stem.ends_with("id") || Key::new(stem).is_some(),
        };
        let is_number = cell.is_empty() || number::real(cell, true).is_ok();
        is_number && !is_known && !has_other_use(column) && !columns.contains(&column)
    };
    let mut unknown = Vec::from_iter((0..names.len()).filter(could_be_position));
    if *rank == 2 && unknown.len() >= 2 {
        bail!("{chosen} may be no positions, as other columns could be; {advice}");
    }
    let planar = planar(names);
    unknown.retain(|&column| !planar.contains(&stems[column]));
    if columns.len() == 2 * kind as usize && unknown.len() >= kind as usize {
        let (column, name) = (unknown[0] + 1, shown(&names[unknown[0]]));
        bail!("column {column}, {name}, could be a third axis; {advice}");
    }
    Ok(columns.clone())
}

/// Refuses fractions of the cell. They are not scaled, as `xs` may also be the plural of `x`.
pub fn expect_lengths(names: &[String]) -> Result<()> {
    let advice = "multiply by the cell, or give --columns by number if they are lengths";
    match names.iter().find(|name| is_fraction(name)) {
        Some(name) => bail!("{} is a fraction of the cell; {advice}", shown(name)),
        None => Ok(()),
    }
}

/// The columns of each mark's axes, if `stems` give them all, and each once.
fn complete(stems: &[String], marks: &[&str]) -> Option<Vec<usize>> {
    let named = |(corner, mark)| {
        let stems = stems.iter().enumerate();
        stems.filter_map(move |(column, stem)| Some(((corner, axis(stem, mark)?), column)))
    };
    let mut found = Vec::from_iter(marks.iter().copied().enumerate().flat_map(named));
    found.sort();
    let axes = (found.len() / marks.len()).max(2);
    let wanted = (0..marks.len()).flat_map(|corner| (0..axes).map(move |axis| (corner, axis)));
    let (places, columns): (Vec<_>, Vec<_>) = found.into_iter().unzip();
    wanted.eq(places).then_some(columns)
}
