//! A table beside a plain record of what it should hold. Expected verdicts never read the table.

use std::collections::BTreeSet;

use pairsieve::oracle::{Line, judge};
use pairsieve::{Error, Filter, FilterTable, Result, Rule, Shape};

#[derive(Clone)]
pub struct Scene {
    pub table: FilterTable,
    pub rule: Rule,
    /// `None` for a removed shape.
    pub shapes: Vec<Option<Shape>>,
    /// Each pair in both orders.
    pub exclusions: BTreeSet<[usize; 2]>,
    pub forced: BTreeSet<[usize; 2]>,
    /// The excluded pairs of bodies and the forced ones, each in both orders.
    pub body_pairs: [BTreeSet<[i64; 2]>; 2],
    vacancies: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
pub enum Edit {
    Set(usize, Filter),
    SetShape(usize, Shape),
    Insert(Shape),
    Remove(usize),
    Exclude(usize, usize),
    Unexclude(usize, usize),
    Force(usize, usize),
    Unforce(usize, usize),
    /// Lists or unlists two bodies, as excluded or as forced.
    Bodies {
        bodies: [i64; 2],
        listed: bool,
        forced: bool,
    },
}

/// Why an edit must fail.
#[derive(Debug, PartialEq)]
enum Refusal {
    Absent(usize),
    Removed(usize),
    Unfit,
}

/// What an edit returns.
#[derive(Debug, PartialEq)]
enum Answer {
    Done,
    Index(usize),
    Shape(Shape),
    Changed(bool),
}

impl Scene {
    pub fn new(rule: Rule, shapes: &[Shape], exclusions: &[[u32; 2]]) -> Self {
        let builder = FilterTable::builder().rule(rule.clone());
        let table = builder.shapes(shapes).exclusions(exclusions).build();
        let both_orders = exclusions.iter().flat_map(|&[a, b]| [[a, b], [b, a]]);
        Self {
            table: table.unwrap(),
            shapes: shapes.iter().map(|&shape| fit(&rule, shape).ok()).collect(),
            exclusions: both_orders.map(|pair| pair.map(|i| i as usize)).collect(),
            forced: BTreeSet::new(),
            body_pairs: Default::default(),
            vacancies: Vec::new(),
            rule,
        }
    }

    pub fn len(&self) -> usize {
        self.shapes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.shapes.is_empty()
    }

    /// The oracle's verdict.
    pub fn keeps(&self, a: usize, b: usize) -> bool {
        let (Some(first), Some(second)) = (&self.shapes[a], &self.shapes[b]) else {
            return false;
        };
        let has = |nth: usize| self.body_pairs[nth].contains(&[first.body, second.body]);
        let excluded = self.exclusions.contains(&[a, b]) || has(0);
        let verdict = judge(&self.rule, first, second, excluded);
        verdict.keep || verdict.line != Line::World && (self.forced.contains(&[a, b]) || has(1))
    }

    /// Makes an edit, valid or not, to both the table and the record, which must answer alike.
    pub fn apply(&mut self, edit: Edit) {
        let answer = edit_table(&mut self.table, edit).map_err(|error| match error {
            Error::NoSuchShape { index, .. } => Refusal::Absent(index),
            Error::RemovedShape { index, .. } => Refusal::Removed(index),
            Error::OutOfRange { .. } => Refusal::Unfit,
            error => panic!("{edit:?}: {error}"),
        });
        assert_eq!(answer, self.edit_record(edit), "{edit:?}");
    }

    /// Checks all that the table tells of itself.
    pub fn check_contents(&self) {
        assert_eq!(self.table.len(), self.len());
        for (index, shape) in self.shapes.iter().enumerate() {
            assert_eq!(self.table.shape(index), *shape, "shape {index}");
            assert_eq!(self.table.get(index), shape.map(|shape| shape.filter));
        }
        assert_eq!(self.table.shape(self.len()), None);
        assert!(self.table.vacancies().eq(self.vacancies.iter().copied()));

        let listed = self.table.exclusions().map(|pair| pair.map(|i| i as usize));
        assert!(listed.eq(self.exclusions.iter().copied().filter(|[a, b]| a <= b)));
        for &[a, b] in &self.exclusions {
            assert!(self.table.is_excluded(a, b), "{a} and {b}");
        }
        let listed = self
            .table
            .forced_pairs()
            .map(|pair| pair.map(|i| i as usize));
        assert!(listed.eq(self.forced.iter().copied().filter(|[a, b]| a <= b)));
        assert!(self.forced.iter().all(|&[a, b]| self.table.is_forced(a, b)));

        let [excluded, forced] = self.body_pairs.clone().map(BTreeSet::into_iter);
        let is_ordered = |[a, b]: &[i64; 2]| a <= b;
        assert!(self.table.body_exclusions().eq(excluded.filter(is_ordered)));
        assert!(self.table.forced_bodies().eq(forced.filter(is_ordered)));
    }

    fn edit_record(&mut self, edit: Edit) -> Result<Answer, Refusal> {
        match edit {
            Edit::Set(index, filter) => {
                let mut shape = self.live(index)?;
                shape.filter = filter;
                self.edit_record(Edit::SetShape(index, shape))
            }
            Edit::SetShape(index, shape) => {
                self.live(index)?;
                self.shapes[index] = Some(fit(&self.rule, shape)?);
                Ok(Answer::Done)
            }
            Edit::Insert(shape) => {
                let shape = fit(&self.rule, shape)?;
                let index = self.vacancies.pop().unwrap_or(self.len());
                self.shapes.resize(self.len().max(index + 1), None);
                self.shapes[index] = Some(shape);
                Ok(Answer::Index(index))
            }
            Edit::Remove(index) => {
                let shape = self.live(index)?;
                self.shapes[index] = None;
                while let Some(&[a, b]) = self.exclusions.range([index, 0]..[index + 1, 0]).next() {
                    self.edit_record(Edit::Unexclude(a, b))?;
                }
                self.forced.retain(|pair| !pair.contains(&index));
                self.vacancies.push(index);
                Ok(Answer::Shape(shape))
            }
            Edit::Exclude(a, b) => {
                self.live(a).and(self.live(b))?;
                let is_new = self.exclusions.insert([a, b]);
                self.exclusions.insert([b, a]);
                Ok(Answer::Changed(is_new))
            }
            Edit::Unexclude(a, b) => {
                self.slot(a).and(self.slot(b))?;
                let was_there = self.exclusions.remove(&[a, b]);
                self.exclusions.remove(&[b, a]);
                Ok(Answer::Changed(was_there))
            }
            Edit::Force(a, b) => {
                self.live(a).and(self.live(b))?;
                Ok(list(&mut self.forced, [a, b], true))
            }
            Edit::Unforce(a, b) => {
                self.slot(a).and(self.slot(b))?;
                Ok(list(&mut self.forced, [a, b], false))
            }
            Edit::Bodies {
                bodies,
                listed: true,
                ..
            } if bodies.contains(&-1) => Err(Refusal::Unfit),
            Edit::Bodies {
                bodies,
                listed,
                forced,
            } => Ok(list(
                &mut self.body_pairs[usize::from(forced)],
                bodies,
                listed,
            )),
        }
    }

    fn slot(&self, index: usize) -> Result<Option<Shape>, Refusal> {
        let slot = self.shapes.get(index);
        slot.copied().ok_or(Refusal::Absent(index))
    }

    fn live(&self, index: usize) -> Result<Shape, Refusal> {
        self.slot(index)?.ok_or(Refusal::Removed(index))
    }
}

/// Puts a pair in or takes it out, in both orders.
fn list<T: Ord + Copy>(pairs: &mut BTreeSet<[T; 2]>, [a, b]: [T; 2], listed: bool) -> Answer {
    let changed = [[a, b], [b, a]].map(|pair| match listed {
        true => pairs.insert(pair),
        false => pairs.remove(&pair),
    });
    Answer::Changed(changed[0])
}

fn edit_table(table: &mut FilterTable, edit: Edit) -> Result<Answer> {
    match edit {
        Edit::Set(index, filter) => table.set(index, filter).map(|()| Answer::Done),
        Edit::SetShape(index, shape) => table.set_shape(index, shape).map(|()| Answer::Done),
        Edit::Insert(shape) => table.insert(shape).map(Answer::Index),
        Edit::Remove(index) => table.remove(index).map(Answer::Shape),
        Edit::Exclude(a, b) => table.exclude(a, b).map(Answer::Changed),
        Edit::Unexclude(a, b) => table.unexclude(a, b).map(Answer::Changed),
        Edit::Force(a, b) => table.force(a, b).map(Answer::Changed),
        Edit::Unforce(a, b) => table.unforce(a, b).map(Answer::Changed),
        Edit::Bodies {
            bodies: [a, b],
            listed,
            forced,
        } => match (listed, forced) {
            (true, false) => table.exclude_bodies(a, b),
            (false, false) => Ok(table.unexclude_bodies(a, b)),
            (true, true) => table.force_bodies(a, b),
            (false, true) => Ok(table.unforce_bodies(a, b)),
        }
        .map(Answer::Changed),
    }
}

/// The shape as a table under `rule` holds it.
fn fit(rule: &Rule, mut shape: Shape) -> Result<Shape, Refusal> {
    let layers = rule
        .layer_matrix()
        .map_or(usize::MAX, |matrix| matrix.len());
    if shape.layer as usize >= layers {
        return Err(Refusal::Unfit);
    }
    shape.filter = rule.narrow(shape.filter).map_err(|_| Refusal::Unfit)?;
    Ok(shape)
}
