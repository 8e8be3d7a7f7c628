//! Tables: building, editing and asking.

use pairsieve::{Engine, Filter, FilterTable, Mode, Names, Rule, Shape, Sieve};

use crate::store::{Lists, Table};
use crate::{Buffer, call, memory};

/// Category, mask, group, world, body, static and mode, each as 64 bits.
const FIELDS: usize = 7;
/// The most bytes that a report or an error takes for each byte of a name in it.
const QUOTED: u64 = 256;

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
fn overlay(inputs: &[Buffer], shape: Shape, index: usize) -> Shape {
    let mut fields = to_fields(shape);
    for (field, input) in fields.iter_mut().zip(inputs) {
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
        // They are as large as the table, and no later call needs them.
        let inputs = std::mem::take(&mut state.inputs);
        let [.., engine, excluded, forced, excluded_bodies, forced_bodies] = &inputs;
        memory::expect(QUOTED * engine.len as u64, "the table")?;
        let rule = match str::from_utf8(engine.items())? {
            "" => Rule::default(),
            name => name.parse::<Engine>()?.into(),
        };
        let mut shapes = Vec::new();
        memory::reserve(&mut shapes, len, "the table")?;
        shapes.extend((0..len).map(|index| overlay(&inputs, rule.default_filter().into(), index)));
        let lists = Lists {
            shapes: [excluded.items(), forced.items()],
            bodies: [excluded_bodies.items(), forced_bodies.items()],
        };
        state.tables.add(Table::build(rule, &shapes, &lists)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn table_free(handle: usize) -> f64 {
    call(|state| {
        state.tables.free(handle);
        Ok(0)
    })
}

#[unsafe(no_mangle)]
extern "C" fn table_len(handle: usize) -> f64 {
    call(|state| Ok(state.tables.get(handle)?.len()))
}

/// Returns 0 if there is no such shape.
#[unsafe(no_mangle)]
extern "C" fn table_shape(handle: usize, index: usize) -> f64 {
    call(|state| match state.tables.get(handle)?.shape(index) {
        Some(shape) => state.outputs[0].fill(&to_fields(shape)).map(|()| 1),
        None => Ok(0),
    })
}

#[unsafe(no_mangle)]
extern "C" fn table_set(handle: usize, index: usize) -> f64 {
    call(|state| {
        let table = state.tables.get(handle)?;
        let shape = overlay(&state.inputs, table.shape(index).unwrap_or_default(), 0);
        table.edit(|table| table.set_shape(index, shape).map(|()| index))
    })
}

#[unsafe(no_mangle)]
extern "C" fn table_insert(handle: usize) -> f64 {
    call(|state| {
        let table = state.tables.get(handle)?;
        let shape = overlay(&state.inputs, table.rule().default_filter().into(), 0);
        table.edit(|table| table.insert(shape))
    })
}

#[unsafe(no_mangle)]
extern "C" fn table_remove(handle: usize, index: usize) -> f64 {
    call(|state| (state.tables.get(handle)?).edit(|table| table.remove(index).map(|_| index)))
}

#[unsafe(no_mangle)]
extern "C" fn collides(handle: usize, a: usize, b: usize) -> f64 {
    call(|state| Ok(state.tables.get(handle)?.view().collides(a, b)?.into()))
}

/// Exports edits that take a pair and answer whether they changed the table.
macro_rules! pair_edits {
    ($($name:ident($index:ty) = $method:expr;)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name(handle: usize, a: $index, b: $index) -> f64 {
            let method: fn(&mut FilterTable, $index, $index) -> pairsieve::Result<bool> = $method;
            call(|state| Ok(state.tables.get(handle)?.edit(|table| method(table, a, b))?.into()))
        }
    )*};
}

pair_edits! {
    exclude(usize) = FilterTable::exclude;
    unexclude(usize) = FilterTable::unexclude;
    force(usize) = FilterTable::force;
    unforce(usize) = FilterTable::unforce;
    exclude_bodies(i64) = FilterTable::exclude_bodies;
    unexclude_bodies(i64) = |table, a, b| Ok(table.unexclude_bodies(a, b));
    force_bodies(i64) = FilterTable::force_bodies;
    unforce_bodies(i64) = |table, a, b| Ok(table.unforce_bodies(a, b));
}

/// Its output starts with the kept pairs. Here and in `mask` it is a slice, as growing a vector may abort.
#[unsafe(no_mangle)]
extern "C" fn filter(handle: usize) -> f64 {
    call(|state| {
        let (table, pairs) = (
            state.tables.get(handle)?,
            state.inputs[0].items::<[u32; 2]>(),
        );
        let out = state.outputs[0].room::<[u32; 2]>(pairs.len())?;
        Ok(Sieve::serial().filter_into(table, pairs, out)?)
    })
}

/// Its output has a bit for each pair.
#[unsafe(no_mangle)]
extern "C" fn mask(handle: usize) -> f64 {
    call(|state| {
        let (table, pairs) = (
            state.tables.get(handle)?,
            state.inputs[0].items::<[u32; 2]>(),
        );
        let words = state.outputs[0].room::<u64>(pairs.len().div_ceil(64))?;
        Ok(Sieve::serial().mask_into(table, pairs, words)?)
    })
}

/// The inputs are the two shapes' names. The outputs are the whole text and the line that decided.
#[unsafe(no_mangle)]
extern "C" fn explain(handle: usize, a: usize, b: usize) -> f64 {
    call(|state| {
        let table = state.tables.get(handle)?;
        let len = a.max(b).saturating_add(1).min(table.len());
        let quoted = QUOTED * (state.inputs[0].len + state.inputs[1].len) as u64;
        memory::expect(quoted + (len * size_of::<String>()) as u64, "the report")?;
        let mut names = vec![String::new(); len];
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
