//! The tracker and its baselines, step by step.

use std::array::from_fn;
use std::hint::black_box;
use std::rc::Rc;

use anyhow::Result;
use pairsieve::{Backend, Filter, FilterTable, Finder, Query, Tracker};

use super::{Course, Frame, Output, QUERIES, Runner, StepJob};
use crate::{Boxes, Pair};

pub(super) struct Tracking<const D: usize> {
    job: StepJob,
    table: Rc<FilterTable>,
    tracker: Tracker<f32, D>,
    hits: Vec<Pair>,
    entries: Vec<f32>,
}

impl<const D: usize> Tracking<D> {
    pub fn new(job: StepJob, table: &Rc<FilterTable>, backend: Backend) -> Result<Self> {
        Ok(Self {
            job,
            table: table.clone(),
            tracker: Tracker::serial().with_backend(backend)?,
            hits: Vec::new(),
            entries: Vec::new(),
        })
    }

    fn update(&mut self, frame: &Frame<D>) -> Result<Output<'_>> {
        let (table, Boxes { lower, upper }) = (&*self.table, &frame.boxes);
        Ok(Output::Events(match self.job {
            StepJob::Still => self.tracker.update(table, lower, upper)?,
            _ => (self.tracker).update_moved(table, lower, upper, &frame.movers)?,
        }))
    }
}

impl<const D: usize> Runner<D> for Tracking<D> {
    fn prepare(&mut self, frame: &Frame<D>) -> Result<()> {
        if matches!(self.job, StepJob::Overlaps | StepJob::Rays) {
            self.update(frame)?;
        }
        Ok(())
    }

    fn step(&mut self, frame: &Frame<D>) -> Result<Output<'_>> {
        let (tracker, Frame { from, to, .. }) = (&self.tracker, frame);
        match self.job {
            StepJob::Update | StepJob::Still => return self.update(frame),
            StepJob::Overlaps => tracker.overlaps_into(from, to, None, &mut self.hits),
            StepJob::Rays => {
                tracker.raycast_into(from, to, None, &mut self.hits, &mut self.entries)
            }
        }?;
        Ok(Output::All(&self.hits))
    }
}

/// The finder, which starts from nothing at each step and gives no events. Queries are its second set of boxes.
pub(super) struct Searcher<const D: usize> {
    job: StepJob,
    table: Rc<FilterTable>,
    finder: Finder,
    queries: Boxes<D>,
    pairs: Vec<Pair>,
}

impl<const D: usize> Searcher<D> {
    pub fn new(course: &Course<D>, table: &Rc<FilterTable>, backend: Backend) -> Result<Self> {
        let table = match course.job {
            StepJob::Update | StepJob::Still => table.clone(),
            // A query meets every shape.
            _ => FilterTable::from_filters(&vec![Filter::DEFAULT; QUERIES + table.len()])?.into(),
        };
        Ok(Self {
            job: course.job,
            table,
            finder: Finder::serial().with_backend(backend)?,
            queries: Boxes::default(),
            pairs: Vec::new(),
        })
    }

    pub fn search(&mut self, frame: &Frame<D>) -> Result<&[Pair]> {
        let (Boxes { lower, upper }, Frame { from, to, .. }) = (&frame.boxes, frame);
        let query = match self.job {
            StepJob::Update | StepJob::Still => Query::boxes(lower, upper),
            // The first step has no queries.
            _ if from.is_empty() => return Ok(&[]),
            _ => {
                let bounds = |(from, to): (&[f32; D], &[f32; D])| -> ([f32; D], [f32; D]) {
                    (
                        from_fn(|k| from[k].min(to[k])),
                        from_fn(|k| from[k].max(to[k])),
                    )
                };
                (self.queries.lower, self.queries.upper) = from.iter().zip(to).map(bounds).unzip();
                Query::boxes(&self.queries.lower, &self.queries.upper).against_boxes(lower, upper)
            }
        };
        self.finder
            .pairs_into(&self.table, &query, &mut self.pairs)?;
        if self.job == StepJob::Rays {
            self.pairs.retain(|hit| {
                let [ray, shape] = hit.map(|index| index as usize);
                meets([from[ray], to[ray]], [lower[shape], upper[shape]])
            });
        }
        Ok(&self.pairs)
    }
}

impl<const D: usize> Runner<D> for Searcher<D> {
    fn step(&mut self, frame: &Frame<D>) -> Result<Output<'_>> {
        self.search(frame).map(Output::All)
    }
}

/// The slab test, for a box that overlaps the segment's bounds.
fn meets<const D: usize>([from, to]: [[f32; D]; 2], corners: [[f32; D]; 2]) -> bool {
    let (mut entry, mut exit) = (0.0_f64, 1.0_f64);
    for axis in (0..D).filter(|&axis| from[axis] != to[axis]) {
        let offset = |point: [f32; D]| f64::from(point[axis]) - f64::from(from[axis]);
        let [a, b] = corners.map(|corner| offset(corner) / offset(to));
        (entry, exit) = (entry.max(a.min(b)), exit.min(a.max(b)));
    }
    entry <= exit
}

/// Reads each coordinate once.
pub(super) struct Reader;

impl<const D: usize> Runner<D> for Reader {
    fn step(&mut self, frame: &Frame<D>) -> Result<Output<'_>> {
        for corners in [&frame.boxes.lower, &frame.boxes.upper] {
            let values = black_box(corners.as_flattened()).iter();
            black_box(values.fold(0, |sum, value| sum ^ value.to_bits()));
        }
        Ok(Output::Nothing)
    }
}
