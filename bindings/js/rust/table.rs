//! Tables: building, editing and asking.

use pairsieve::{Engine, Filter, FilterTable, Mode, Names, Rule, Shape, Sieve};

use crate::{Result, State, call};

/// Category, mask, group, world, body, static and mode, each as 64 bits.
const FIELDS: usize = 7;

pub fn get(tables: &mut [Option<FilterTable>], handle: usize) -> Result<&mut FilterTable> {
    let table = tables.get_mut(handle).and_then(Option::as_mut);
    Ok(table.ok_or("the table has been freed")?)
}

fn to_fields(shape: Shape) -> [i64; FIELDS] {
    let Filter {
        category,
        mask,
        group,
    } = shape.filter;
    let (is_static, is_or) = (shape.is_static.into(), (shape.mode == Mode::Or).into());
    [
        category.cast_signed(),
        mask.cast_signed(),
        group,
        shape.world,
        shape.body,
        is_static,
        is_or,
    ]
}

/// `shape` with element `index` of each field's input, where there is one.
fn overlay(state: &State, shape: Shape, index: usize) -> Shape {
    let mut fields = to_fields(shape);
    for (field, input) in fields.iter_mut().zip(&state.inputs) {
        *field = input.items().get(index).copied().unwrap_or(*field);
    }
    let [category, mask, group, world, body, is_static, is_or] = fields;
    let shape = Shape::new(Filter::new(
        category.cast_unsigned(),
        mask.cast_unsigned(),
        group,
    ));
    let mode = if is_or == 0 { Mode::And } else { Mode::Or };
    shape
        .with_world(world)
        .with_body(body)
        .with_static(is_static != 0)
        .with_mode(mode)
}

/// After the fields come the engine's name and the four lists of pairs.
#[unsafe(no_mangle)]
extern "C" fn table_new(len: usize) -> f64 {
    call(|state| {
        let [
            ..,
            engine,
            exclusions,
            forced,
            body_exclusions,
            forced_bodies,
        ] = &state.inputs;
        let rule = match str::from_utf8(engine.items())? {
            "" => Rule::default(),
            name => name.parse::<Engine>()?.into(),
        };
        let mut shapes = Vec::new();
        shapes.try_reserve_exact(len)?;
        shapes.extend((0..len).map(|index| overlay(state, rule.default_filter().into(), index)));
        let builder = FilterTable::builder().rule(rule).shapes(&shapes);
        let builder = builder
            .exclusions(exclusions.items())
            .forced_pairs(forced.items());
        let table = builder
            .body_exclusions(body_exclusions.items())
            .forced_bodies(forced_bodies.items())
            .build()?;
        let handle = state
            .tables
            .iter()
            .position(Option::is_none)
            .unwrap_or(state.tables.len());
        state
            .tables
            .resize_with(state.tables.len().max(handle + 1), || None);
        state.tables[handle] = Some(table);
        Ok(handle)
    })
}

#[unsafe(no_mangle)]
extern "C" fn table_free(handle: usize) -> f64 {
    call(|state| Ok(state.tables[handle].take().map_or(0, |table| table.len())))
}

#[unsafe(no_mangle)]
extern "C" fn table_len(handle: usize) -> f64 {
    call(|state| Ok(get(&mut state.tables, handle)?.len()))
}

/// Returns 0 if there is no such shape.
#[unsafe(no_mangle)]
extern "C" fn table_shape(handle: usize, index: usize) -> f64 {
    call(|state| match get(&mut state.tables, handle)?.shape(index) {
        Some(shape) => state.outputs[0].fill(&to_fields(shape)).map(|()| 1),
        None => Ok(0),
    })
}

#[unsafe(no_mangle)]
extern "C" fn table_set(handle: usize, index: usize) -> f64 {
    call(|state| {
        let old = get(&mut state.tables, handle)?.shape(index);
        let shape = overlay(state, old.unwrap_or_default(), 0);
        get(&mut state.tables, handle)?.set_shape(index, shape)?;
        Ok(index)
    })
}

#[unsafe(no_mangle)]
extern "C" fn table_insert(handle: usize) -> f64 {
    call(|state| {
        let default = get(&mut state.tables, handle)?.rule().default_filter();
        let shape = overlay(state, default.into(), 0);
        Ok(get(&mut state.tables, handle)?.insert(shape)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn table_remove(handle: usize, index: usize) -> f64 {
    call(|state| {
        Ok(get(&mut state.tables, handle)?
            .remove(index)
            .map(|_| index)?)
    })
}

/// Exports methods of a table that take a pair and answer yes or no.
macro_rules! pair_methods {
    ($($name:ident($index:ty) = $method:expr;)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name(handle: usize, a: $index, b: $index) -> f64 {
            let method: fn(&mut FilterTable, $index, $index) -> pairsieve::Result<bool> = $method;
            call(|state| Ok(method(get(&mut state.tables, handle)?, a, b)?.into()))
        }
    )*};
}

pair_methods! {
    collides(usize) = |table, a, b| table.view().collides(a, b);
    exclude(usize) = FilterTable::exclude;
    unexclude(usize) = FilterTable::unexclude;
    force(usize) = FilterTable::force;
    unforce(usize) = FilterTable::unforce;
    exclude_bodies(i64) = FilterTable::exclude_bodies;
    unexclude_bodies(i64) = |table, a, b| Ok(table.unexclude_bodies(a, b));
    force_bodies(i64) = FilterTable::force_bodies;
    unforce_bodies(i64) = |table, a, b| Ok(table.unforce_bodies(a, b));
}

#[unsafe(no_mangle)]
extern "C" fn filter(handle: usize) -> f64 {
    call(|state| {
        let (table, pairs) = (
            get(&mut state.tables, handle)?,
            state.inputs[0].items::<[u32; 2]>(),
        );
        let kept = Sieve::serial().filter_into(table, pairs, &mut state.pairs)?;
        state.outputs[0].fill(&state.pairs).map(|()| kept)
    })
}

/// Its output has a bit for each pair.
#[unsafe(no_mangle)]
extern "C" fn mask(handle: usize) -> f64 {
    call(|state| {
        let (table, pairs) = (
            get(&mut state.tables, handle)?,
            state.inputs[0].items::<[u32; 2]>(),
        );
        let mut words = Vec::<u64>::new();
        let kept = Sieve::serial().mask_into(table, pairs, &mut words)?;
        state.outputs[0].fill(&words).map(|()| kept)
    })
}

/// The inputs are the two shapes' names. The outputs are the whole text and the line that decided.
#[unsafe(no_mangle)]
extern "C" fn explain(handle: usize, a: usize, b: usize) -> f64 {
    call(|state| {
        let table = get(&mut state.tables, handle)?;
        let mut names = vec![String::new(); (a.max(b).saturating_add(1)).min(table.len())];
        for (index, name) in [a, b].into_iter().zip(&state.inputs) {
            if let Some(slot) = names.get_mut(index) {
                *slot = str::from_utf8(name.items())?.into();
            }
        }
        let explanation = pairsieve::explain(table, a, b, Names::default().with_shapes(&names))?;
        let verdict = explanation.verdict();
        state.outputs[0].fill(explanation.to_string().as_bytes())?;
        state.outputs[1].fill(verdict.line.to_string().as_bytes())?;
        Ok(verdict.keep.into())
    })
}
