//! A sample of the unsafe paths, on input small enough for Miri. `.ci/long/miri.sh` runs it there.

use pairsieve::layout::{Neighbors, Split};
use pairsieve::oracle::judge_pair;
use pairsieve::{Backend, Filter, FilterTable, Finder, Listing, Query, Sieve, Tracker};

const SHAPES: u32 = 40;

/// Tables with each width of key, with records, and with bodies and an exclusion.
fn tables() -> Vec<FilterTable> {
    let filter = |shape: u64| Filter::new(1 << (shape % 3), 3 + shape % 2, (shape % 5) as i64 - 2);
    let filters: Vec<_> = (0..SHAPES.into()).map(filter).collect();
    let mut tables = vec![FilterTable::from_filters(&filters).unwrap(); 3];
    tables[1].force_key_format(16, 32);
    tables[2].force_key_format(32, 257);
    let bodies: Vec<_> = (0..i64::from(SHAPES)).map(|shape| shape / 2).collect();
    let mut last = (FilterTable::builder().filters(&filters).bodies(&bodies))
        .build()
        .unwrap();
    last.exclude(0, 7).unwrap();
    tables.push(last);
    tables
}

#[test]
fn the_scalar_and_portable_backends_stay_in_bounds() {
    let all: Vec<_> = (0..200).map(|pair| [pair / 5, pair * 7 % SHAPES]).collect();
    for table in &tables() {
        let keeps = |&[a, b]: &[u32; 2]| judge_pair(table, a as usize, b as usize).unwrap().keep;
        for backend in [Backend::Scalar, Backend::Portable] {
            let mut sieve = Sieve::serial().with_backend(backend).unwrap();
            assert_eq!(sieve.backend(), backend);
            for pairs in [&all[..5], &all] {
                let wanted: Vec<_> = pairs.iter().copied().filter(keeps).collect();
                let (mut grown, mut exact) = (Vec::new(), vec![[0; 2]; wanted.len()]);
                sieve.filter_into(table, pairs, &mut grown).unwrap();
                sieve.filter_into(table, pairs, &mut exact[..]).unwrap();
                assert!(grown == wanted && exact == wanted);
            }

            let wanted: Vec<_> = all.iter().copied().filter(keeps).map(|[_, b]| b).collect();
            let [mut firsts, mut seconds] =
                [0, 1].map(|side| Vec::from_iter(all.iter().map(|pair| pair[side])));
            let (ids, counts) = (Vec::from_iter(0..SHAPES), vec![5; SHAPES as usize]);
            let rows: Vec<_> = seconds.chunks_mut(5).map(<[u32]>::as_mut_ptr).collect();
            // SAFETY: each pointer leads to five entries.
            let list = unsafe { Neighbors::from_pointers(&ids, &counts, &rows) };
            let mut entries = Vec::new();
            (sieve.filter_neighbors_into(table, &list, &mut Vec::new(), &mut entries)).unwrap();
            sieve
                .retain(table, &mut Split::new(&mut firsts, &mut seconds))
                .unwrap();
            assert!(entries == wanted && seconds == wanted);

            let bad = [&all[..70], &[[0, SHAPES]]].concat();
            assert!(sieve.count(table, &bad).is_err());
        }
    }
}

#[test]
fn a_search_stays_in_bounds() {
    let table = FilterTable::from_filters(&[Filter::DEFAULT; 140]).unwrap();
    let lower = Vec::from_iter((0..140).map(|shape| [f64::from(shape * 37 % 140), 0.0]));
    let upper = Vec::from_iter(lower.iter().map(|low| low.map(|value| value + 1.0)));
    let ring = Query::points(&lower, 1.0).in_cell([[140.0, 0.0], [0.0; 2]], [true, false]);
    for backend in [Backend::Scalar, Backend::Portable] {
        let mut finder = Finder::serial().with_backend(backend).unwrap();
        let pairs = &mut Vec::new();
        assert_eq!(finder.overlaps_into(&table, &lower, &upper, pairs), Ok(139));
        assert_eq!(finder.pairs_into(&table, &ring, pairs), Ok(140));
        let (offsets, entries) = (&mut Vec::new(), &mut Vec::new());
        assert_eq!(
            finder.rows_into(&table, &ring, Listing::Full, offsets, entries),
            Ok(280)
        );
        let mut tracker = Tracker::serial().with_backend(backend).unwrap();
        assert_eq!(
            tracker
                .update(&table, &lower, &upper)
                .unwrap()
                .began()
                .len(),
            139
        );
    }
}
