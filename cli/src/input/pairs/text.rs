//! Pairs as two columns of text.

use std::io::Read;

use anyhow::{Context, Result, ensure};

use super::header::{self, Layout};
use super::{BLOCK, Bound};
use crate::input::lines::Lines;
use crate::input::number;
use crate::input::row::{Row, Separator};

pub struct Reader<'a> {
    lines: Lines<'a>,
    layout: Layout,
    row: Row,
    /// The pairs in earlier blocks.
    position: u64,
    doubt: Option<String>,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: impl Read + 'a) -> Result<Self> {
        let mut lines = Lines::new(bytes)?;
        let head = lines.head()?;
        let layout = header::find(&head)?;
        let doubt = if layout.lines_above == 0 && header::may_be_from_pandas(&head) {
            Some(
                "line 1 is read as the pair 0,1; if it is pandas' header, save with header=False"
                    .into(),
            )
        } else {
            layout
                .guessed_header
                .map(|line| format!("line {line} is read as a header, and not as a pair"))
        };
        lines.skip_through(layout.lines_above)?;
        let free_text = (0..layout.width).map(|column| !layout.columns.contains(&column));
        let row = Row::new(layout.separator, free_text.collect());
        Ok(Self {
            lines,
            layout,
            row,
            position: 0,
            doubt,
        })
    }

    /// What the user should know about where the pairs begin.
    pub fn doubt(&self) -> Option<&str> {
        self.doubt.as_deref()
    }

    /// Fills the empty `block`, as far as the text goes.
    pub fn read(&mut self, block: &mut Vec<[u32; 2]>, bound: Bound) -> Result<()> {
        loop {
            if self.layout.width == 2 && self.layout.columns == [0, 1] {
                self.read_plain_lines(block, bound);
            }
            if block.len() == BLOCK {
                break;
            }
            let Some(line) = self.row.read(&mut self.lines)? else {
                break;
            };
            if !self.row.is_comment() && self.row.filled_len() > 0 {
                let position = self.position + block.len() as u64;
                block.push(
                    self.pair(bound)
                        .with_context(|| format!("line {line} (pair {position})"))?,
                );
            }
        }
        self.position += block.len() as u64;
        Ok(())
    }

    fn pair(&self, bound: Bound) -> Result<[u32; 2]> {
        self.row.expect_width(self.layout.width)?;
        let [first, second] = self.layout.columns.map(|column| {
            let cell = self.row.cell(column);
            ensure!(
                !cell.is_empty(),
                "the index in column {} is missing",
                column + 1
            );
            bound.check(number::whole(cell)?)
        });
        Ok([first?, second?])
    }

    /// Takes lines like `12,345` straight from the buffer, and stops at any other, valid or not.
    fn read_plain_lines(&mut self, block: &mut Vec<[u32; 2]>, bound: Bound) {
        let (buffered, before) = (self.lines.buffered(), block.len());
        let mut rest = buffered;
        while block.len() < BLOCK
            && let Some((pair, after)) = plain_line(rest, self.layout.separator)
            && pair[0].max(pair[1]) < bound.shapes
        {
            block.push(pair);
            rest = after;
        }
        self.lines
            .consume(buffered.len() - rest.len(), (block.len() - before) as u64);
    }
}

fn plain_line(bytes: &[u8], separator: Separator) -> Option<([u32; 2], &[u8])> {
    let (first, rest) = plain_index(bytes)?;
    let (_, rest) = rest
        .split_first()
        .filter(|&(&byte, _)| separator.matches(byte))?;
    let (second, rest) = plain_index(rest)?;
    match rest {
        [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] => Some(([first, second], rest)),
        _ => None,
    }
}

/// Reads one to nine digits, which always fit, after any spaces.
fn plain_index(mut bytes: &[u8]) -> Option<(u32, &[u8])> {
    while let [b' ', rest @ ..] = bytes {
        bytes = rest;
    }
    let (mut value, mut length) = (0, 0);
    while length < 9
        && let Some(digit @ b'0'..=b'9') = bytes.get(length)
    {
        value = value * 10 + u32::from(digit - b'0');
        length += 1;
    }
    (length > 0).then(|| (value, &bytes[length..]))
}
