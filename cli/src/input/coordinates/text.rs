//! Coordinates as a text table.

use anyhow::{Context, Result, ensure};

use super::frame::{Kind, Request, Take};
use super::header::Layout;
use super::rows::Rows;
use crate::input::lines::Lines;
use crate::input::row::{Content, Row, Separator};
use crate::input::{bare, number};

pub fn read(mut lines: Lines, layout: &Layout, request: &Request, take: Take) -> Result<()> {
    let (names, columns) = (&layout.names, &layout.columns);
    lines.skip_through(layout.lines_above)?;
    let radii = request.radii_among(names)?;
    let is_text = |at| usize::from(!columns.contains(&at) && radii != Some(at));
    let contents = (0..names.len()).map(|at| [Content::Number, Content::Text][is_text(at)]);
    let mut row = Row::new(layout.separator, contents);
    // ParaView writes all steps into one table. Filters would give each row a shape of its own.
    let steps = names.iter().position(|name| bare(name) == "timestep");
    let steps = steps.filter(|_| request.shapes.is_none() && request.kind == Kind::Points);

    let mut rows = Rows::new(names, columns, request)?;
    (rows.frame.ignored).retain(|name| steps.is_none_or(|at| *name != names[at]));
    while let Some(line) = row.read(&mut lines)? {
        if row.is_comment || row.filled_len() == 0 {
            continue;
        }
        let step = steps.map(|at| anyhow::Ok(i64::try_from(number::whole(row.cell(at))?)?));
        let step = (step.transpose()).with_context(|| format!("line {line}: timestep"))?;
        if rows.frame.shapes > 0 && step != rows.frame.timestep {
            let rises = step > rows.frame.timestep;
            ensure!(
                rises,
                "line {line}: the timestep falls; sort the rows by it"
            );
            rows.frame.has_next = true;
            if !take(rows.finish()?) {
                return Ok(());
            }
            rows = Rows::new(names, columns, request)?;
        }
        rows.frame.timestep = step;
        rows.has_decimal_commas = layout.separator == Separator::Semicolon;
        let shape = rows.frame.shapes;
        let mut add = || {
            ensure!(request.shapes != Some(shape), "more rows than filters");
            request.rows(request.shapes.unwrap_or(shape + 1) as u64)?;
            row.expect_width(names.len())?;
            rows.push(line, |at| row.cell(at))
        };
        add().with_context(|| format!("line {line} (shape {shape})"))?;
    }
    request.rows(rows.frame.shapes as u64)?;
    take(rows.finish()?);
    Ok(())
}
