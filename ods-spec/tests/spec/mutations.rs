//! Specs with seeded random edits get an answer, never a panic.

use ods_spec::Source;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

const SPECS: [&str; 2] = [crate::DEMO, include_str!("tour.ods")];

/// Splits after each word and each other character, so that the pieces join to the text again.
fn pieces(text: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let ends = text
        .char_indices()
        .filter(|&(at, c)| c != ' ' && !(is_word(c) && text[..at].ends_with(is_word)));
    let bounds: Vec<_> = ends.map(|(at, _)| at).chain([text.len()]).collect();
    bounds
        .windows(2)
        .map(|pair| &text[pair[0]..pair[1]])
        .collect()
}

fn assert_answered(text: &str) {
    let source = Source::new("t.ods", text);
    ods_spec::outline(&source);
    ods_spec::used_paths(text);
    for error in ods_spec::check(&source).err().iter().flatten() {
        let place = &error.location;
        assert!(
            place.line <= text.split('\n').count() && (place.line, place.column) <= place.end,
            "{error}"
        );
    }
}

proptest! {
    #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn edited_specs(spec in 0..SPECS.len(), edits in prop::collection::vec((0..4, any::<Index>(), any::<Index>()), 1..4)) {
        let mut text = pieces(SPECS[spec]);
        for (edit, at, from) in edits {
            let (at, from) = (at.index(text.len()), from.index(text.len()));
            match edit {
                0 => drop(text.remove(at)),
                1 => text.insert(at, text[from]),
                2 => text[at] = text[from],
                _ => text.swap(at, from),
            }
        }
        assert_answered(&text.concat());
    }

    #[test]
    fn cut_specs(spec in 0..SPECS.len(), at in any::<Index>(), noise in "[ -~\n\r\té寸\u{feff}]{0,12}") {
        assert_answered(&format!("{}{noise}", &SPECS[spec][..at.index(SPECS[spec].len())]));
    }
}
