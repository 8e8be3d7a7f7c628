//! Every workload, by name.

use std::cell::LazyCell;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use pairsieve::Engine;
use regex_lite::Regex;

use crate::job::{Job, Layout, Threads};
use crate::measurement::SCORED;
use crate::scene::{games, simulations, synthetic};
use crate::{AnyCourse, Benchmark, Lineup, Scene, Search, SearchEntry, Trace, find, track};

/// Rises when the workloads under `score/` change, so that scores from before and after are never compared.
pub const SCORE_VERSION: u32 = 1;

/// How many they are: five filters and five searches.
pub const SCORE_WORKLOADS: usize = 10;

/// Makes a scene when a workload first needs it.
type Source = Rc<dyn Fn() -> Arc<Scene>>;

/// A scene that several workloads use, and that is therefore kept.
fn shared(make: fn() -> Scene) -> Source {
    let scene = LazyCell::new(move || Arc::new(make()));
    Rc::new(move || Arc::clone(&scene))
}

fn transient(make: impl Fn() -> Scene + 'static) -> Source {
    Rc::new(move || Arc::new(make()))
}

/// What a workload does to its source's scene before it starts.
#[derive(Clone, Copy)]
enum Variant {
    AsItIs,
    Engine(Engine),
    Layers(u32),
    Resized(usize),
}

/// A job on a scene. Nothing is generated until it is prepared.
pub struct Workload {
    /// A path such as `scene/convoy/mask`.
    pub name: String,
    /// Whether a quick run includes it.
    pub is_quick: bool,
    task: Task,
    variant: Variant,
}

enum Task {
    Filter(Source, Job),
    Find(Box<dyn Fn() -> Search>),
    /// The name says it all.
    Track,
}

impl Workload {
    /// Kept pairs, and building the table, on a scene of the caller's own.
    pub fn kept_pairs(name: &str, scene: Scene) -> Self {
        let scene = Arc::new(scene);
        let source = Rc::new(move || Arc::clone(&scene));
        Self::new(name.to_owned(), Task::Filter(source, Job::Pairs))
    }

    fn new(name: String, task: Task) -> Self {
        Self {
            name,
            is_quick: false,
            task,
            variant: Variant::AsItIs,
        }
    }

    /// Whether it is a part of the score.
    pub fn is_scored(&self) -> bool {
        self.name.starts_with(SCORED)
    }

    /// Makes the scene and checks every contender against the oracle.
    ///
    /// Gives `None` if the workload's engine cannot express the scene.
    pub fn prepare(&self, lineup: &Lineup) -> Result<Option<Benchmark>> {
        let lineup = &if self.is_scored() {
            lineup.alone()
        } else {
            lineup.clone()
        };
        let benchmark = match &self.task {
            Task::Filter(source, job) => self.prepare_filter(source(), *job, lineup),
            Task::Find(make) => SearchEntry::new(&self.name, Arc::new(make()))
                .and_then(|entry| entry.with_lineup(lineup))
                .map(Some),
            // One backend only, as a course takes a hundred times as long as a search.
            Task::Track => AnyCourse::named(&self.name)
                .and_then(|course| course.against_baseline(&self.name, lineup.leader))
                .map(Some),
        };
        benchmark.with_context(|| self.name.clone())
    }

    fn prepare_filter(
        &self,
        plain: Arc<Scene>,
        job: Job,
        lineup: &Lineup,
    ) -> Result<Option<Benchmark>> {
        let scene = match self.variant {
            Variant::AsItIs => Some(Arc::clone(&plain)),
            Variant::Engine(engine) => plain.under(engine).map(Arc::new),
            Variant::Layers(layers) => Some(Arc::new(plain.layered(layers)?)),
            Variant::Resized(pairs) => Some(Arc::new(plain.resized(pairs))),
        };
        scene
            .map(|scene| match job {
                Job::Layout(layout) if layout.has_rows() => Arc::new(scene.in_rows()),
                _ => scene,
            })
            .map(|scene| job.prepare(&self.name, scene, plain, lineup))
            .transpose()
    }

    fn quick(&mut self, is_quick: bool) -> &mut Self {
        self.is_quick = is_quick;
        self
    }

    fn variant(&mut self, variant: Variant) -> &mut Self {
        self.variant = variant;
        self
    }
}

/// All workloads: those on `traces`, and then the seeded ones.
pub fn catalog(traces: &[Trace]) -> Result<Vec<Workload>> {
    let mut catalog = Catalog::default();
    for (position, Trace { name, scene }) in traces.iter().enumerate() {
        ensure!(
            traces[..position].iter().all(|other| other.name != *name),
            "two traces are named {name}"
        );
        let (name, scene) = (format!("trace/{name}"), Arc::clone(scene));
        let source: Source = Rc::new(move || Arc::clone(&scene));
        catalog.headline(&name, &source);
        catalog.calls(&name, &source);
        catalog.engines(&name, &source);
        catalog.layouts(&name, &source);
    }
    catalog.seeded();
    Ok(catalog.0)
}

/// Keeps the workloads whose name matches one of the regular expressions, or all if there are none.
pub fn select(mut workloads: Vec<Workload>, patterns: &[String]) -> Result<Vec<Workload>> {
    let mut expressions = Vec::new();
    for pattern in patterns {
        let expression = Regex::new(pattern)
            .with_context(|| format!("`{pattern}` is not a regular expression"))?;
        ensure!(
            workloads
                .iter()
                .any(|workload| expression.is_match(&workload.name)),
            "no workload matches `{pattern}`"
        );
        expressions.push(expression);
    }
    workloads.retain(|workload| {
        patterns.is_empty() || expressions.iter().any(|one| one.is_match(&workload.name))
    });
    Ok(workloads)
}

#[derive(Default)]
struct Catalog(Vec<Workload>);

impl Catalog {
    fn add(&mut self, name: impl Into<String>, source: &Source, job: Job) -> &mut Workload {
        let position = self.0.len();
        self.0.push(Workload::new(
            name.into(),
            Task::Filter(Rc::clone(source), job),
        ));
        &mut self.0[position]
    }

    fn headline(&mut self, scene: &str, source: &Source) {
        self.add(format!("{scene}/pairs"), source, Job::Pairs)
            .quick(true);
        self.add(format!("{scene}/mask"), source, Job::Mask(Threads::One))
            .quick(true);
    }

    fn calls(&mut self, scene: &str, source: &Source) {
        self.add(
            format!("{scene}/threads"),
            source,
            Job::Batches(usize::MAX, Threads::Each),
        )
        .quick(true);
        for (name, job) in [
            ("view", Job::View),
            ("positions", Job::Positions),
            ("count", Job::Count),
            ("retain", Job::Retain),
            ("set", Job::Set),
        ] {
            self.add(format!("{scene}/{name}"), source, job);
        }
    }

    fn engines(&mut self, scene: &str, source: &Source) {
        for &engine in Engine::ALL {
            self.add(
                format!("{scene}/engine/{}", engine.name()),
                source,
                Job::Rule,
            )
            .variant(Variant::Engine(engine));
        }
    }

    fn layouts(&mut self, scene: &str, source: &Source) {
        for (layout, name) in Layout::ALL {
            self.add(
                format!("{scene}/layout/{name}"),
                source,
                Job::Layout(layout),
            );
        }
    }

    fn seeded(&mut self) {
        let [convoy, brawl, armies, silo, swarm] = [
            games::convoy,
            games::brawl,
            games::armies,
            games::silo,
            games::swarm,
        ]
        .map(shared);
        for (name, source) in [
            ("convoy", &convoy),
            ("brawl", &brawl),
            ("armies", &armies),
            ("silo", &silo),
            ("swarm", &swarm),
        ] {
            self.headline(&format!("scene/{name}"), source);
            let whole = Job::Batches(usize::MAX, Threads::Each);
            self.add(format!("{SCORED}filter/{name}"), source, whole)
                .quick(true);
        }
        self.calls("scene/convoy", &convoy);
        self.engines("scene/silo", &silo);
        self.layouts("particles/fluid", &shared(simulations::fluid));
        for layers in [32, 4_096] {
            self.add(format!("layers/{layers}"), &brawl, Job::Rule)
                .variant(Variant::Layers(layers));
        }
        self.simulations();
        self.tables(&brawl);
        self.extremes(&convoy);
        self.sweeps(&convoy);
        self.searches();
        for name in track::NAMES {
            let mut workload = Workload::new(name.to_owned(), Task::Track);
            workload.quick(name.starts_with("track/pile/5000/"));
            self.0.push(workload);
        }
    }

    fn searches(&mut self) {
        for (name, make) in find::scenes::SCORED {
            let mut workload =
                Workload::new(format!("{SCORED}find/{name}"), Task::Find(Box::new(make)));
            workload.quick(true);
            self.0.push(workload);
        }
        for (name, make) in find::scenes::ALL {
            let mut workload = Workload::new(name.to_owned(), Task::Find(Box::new(make)));
            workload.quick(["find/pile/5000", "find/worlds"].contains(&name));
            self.0.push(workload);
        }
    }

    fn simulations(&mut self) {
        self.add(
            "worlds/4096",
            &transient(simulations::cloned_worlds),
            Job::Pairs,
        )
        .quick(true);
        for (name, source) in [
            ("polymers", shared(|| simulations::polymers(false))),
            ("polymers-shuffled", shared(|| simulations::polymers(true))),
        ] {
            self.add(format!("particles/{name}/pairs"), &source, Job::Pairs);
            self.add(
                format!("particles/{name}/offsets"),
                &source,
                Job::Layout(Layout::Offsets),
            )
            .quick(name == "polymers");
        }
    }

    /// Short calls and rows, on tables whose keys alone do not decide a pair.
    fn tables(&mut self, brawl: &Source) {
        let classes = |count| {
            let brawl = Rc::clone(brawl);
            transient(move || brawl().with_classes(count))
        };
        for (table, source, layers) in [
            ("classes-200", &classes(200), None),
            ("classes-1000", &classes(1_000), None),
            ("layers-4096", brawl, Some(4_096)),
            ("all-distinct", &transient(synthetic::all_distinct), None),
            ("worlds", &transient(simulations::cloned_worlds), None),
        ] {
            for (call, job) in [
                ("view", Job::View),
                ("batch-16", Job::Batches(16, Threads::One)),
                ("batch-256", Job::Batches(256, Threads::One)),
                ("one-to-many", Job::Layout(Layout::OneToMany)),
                ("offsets", Job::Layout(Layout::Offsets)),
            ] {
                let workload = self.add(format!("tables/{table}/{call}"), source, job);
                workload.variant = layers.map_or(Variant::AsItIs, Variant::Layers);
            }
        }
    }

    fn extremes(&mut self, convoy: &Source) {
        let small = Job::Batches(games::FRAME_PAIRS, Threads::One);
        self.add("extreme/small-batches", &transient(games::frames), small)
            .quick(true);
        self.add(
            "extreme/all-distinct",
            &transient(synthetic::all_distinct),
            Job::Pairs,
        )
        .quick(true);
        self.add(
            "extreme/2m-shapes",
            &transient(|| synthetic::random(2_000_000, 16_000_000)),
            Job::Pairs,
        );
        self.add("extreme/100m-pairs", convoy, Job::Mask(Threads::All))
            .variant(Variant::Resized(100_000_000));
    }

    fn sweeps(&mut self, convoy: &Source) {
        let whole = Job::Batches(usize::MAX, Threads::One);
        for shapes in [8, 12, 14, 16, 18, 20, 22, 24].map(|power| 1 << power) {
            let source = transient(move || synthetic::random(shapes, 1_000_000));
            self.add(format!("sweep/shapes/{shapes}"), &source, whole)
                .quick([1 << 8, 1 << 12, 1 << 16, 1 << 20].contains(&shapes));
        }
        for batch in [4, 6, 8, 10, 12, 14, 15, 16, 17, 18, 19].map(|power| 1 << power) {
            self.add(
                format!("sweep/batch/{batch}"),
                convoy,
                Job::Batches(batch, Threads::All),
            )
            .variant(Variant::Resized(1 << 20))
            .quick([1 << 6, 1 << 12, 1 << 18].contains(&batch));
        }
        for percent in [0, 1, 10, 50, 90, 99, 100] {
            let source = transient(move || synthetic::keeping(percent));
            self.add(format!("sweep/kept/{percent}"), &source, whole)
                .quick([1, 50, 99].contains(&percent));
        }
        for window in [4, 8, 12, 16, 20].map(|power| 1 << power) {
            let source = transient(move || synthetic::local(window));
            self.add(format!("sweep/window/{window}"), &source, whole)
                .quick([1 << 4, 1 << 16].contains(&window));
        }
    }
}
