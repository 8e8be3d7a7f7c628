//! What a run reports about itself. Counts are sums over the frames.

use pairsieve::FilterTable;

use super::args::{AXES, Args};
use crate::input::coordinates::{Frame, Kind};
use crate::message;

#[derive(Default, serde::Serialize)]
pub struct Summary {
    pub frames: usize,
    shapes: usize,
    pub dimensions: usize,
    kept: usize,
    rule: String,
    backend: &'static str,
    threads: usize,
    pub search_seconds: f64,
    /// How many of the first shapes had their pairs checked, and how many a whole verification covers.
    pub verified_shapes: usize,
    #[serde(skip)]
    pub to_verify: usize,
    /// Each set of periodic axes that a frame had.
    #[serde(skip)]
    periodic: Vec<[bool; 3]>,
    #[serde(skip)]
    columns: Vec<String>,
}

impl Summary {
    pub fn new(backend: &'static str, threads: usize) -> Self {
        let rule = "none".into();
        Self {
            rule,
            backend,
            threads,
            ..Self::default()
        }
    }

    pub fn add(
        &mut self,
        frame: &Frame,
        kept: usize,
        table: Option<&FilterTable>,
        periodic: Option<[bool; 3]>,
        columns: Vec<String>,
    ) {
        self.frames += 1;
        self.shapes += frame.shapes;
        self.kept += kept;
        (self.dimensions, self.columns) = (frame.axes, columns);
        if let Some(table) = table {
            self.rule = table.rule().to_string();
        }
        let periodic = periodic.unwrap_or_default();
        if !self.periodic.contains(&periodic) {
            self.periodic.push(periodic);
        }
    }

    pub fn print(&self, args: &Args) {
        let are_boxes = args.shapes().1 == Kind::Boxes;
        let kind = if are_boxes { "boxes" } else { "points" };
        let frames = match self.frames {
            1 => String::new(),
            frames => format!(", over {frames} frames"),
        };
        let Self {
            kept,
            shapes,
            dimensions,
            rule,
            backend,
            threads,
            ..
        } = self;
        message::note(format_args!(
            "pairs:    {kept} kept, among {shapes} {kind} in {dimensions}D{frames}"
        ));
        message::note(format_args!("columns:  {}", self.columns.join(", ")));
        if !are_boxes {
            let letters = |periodic: &[bool; 3]| match periodic {
                [false, false, false] => "none".into(),
                _ => {
                    String::from_iter((0..3).filter(|&axis| periodic[axis]).map(|axis| AXES[axis]))
                }
            };
            let axes = Vec::from_iter(self.periodic.iter().map(letters));
            message::note(format_args!("periodic: {}", axes.join(" or ")));
        }
        message::note(format_args!(
            "rule:     {rule}\n\
             backend:  {backend}, {threads} thread{}\n\
             speed:    {:.3} s in the search",
            if *threads == 1 { "" } else { "s" },
            self.search_seconds,
        ));
        if self.verified_shapes < self.to_verify {
            message::note(format_args!(
                "verified in part: the pairs of the first {} of {} shapes match a brute-force search; all would take too long",
                self.verified_shapes, self.to_verify
            ));
        } else if args.verify {
            message::note("verified: every pair matches a brute-force search");
        }
    }
}
