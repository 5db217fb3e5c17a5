//! The names of values are told apart, however alike and however many they are.

use crate::run;

/// Each name is defined, and then used, with a type of its own. The first starts the file.
fn assert_distinct(names: &[String]) {
    let numbered = || (1..).zip(names);
    let define = |(width, name)| format!("%{name} = \"t.in\"() : () -> i{width}\n");
    let consume = |(width, name)| format!("\"t.out\"(%{name}) : (i{width}) -> ()\n");
    let text = String::from_iter(numbered().map(define).chain(numbered().map(consume)));
    assert_eq!(run(&[], text).errors, "");
}

#[test]
fn names_may_differ_in_any_one_place() {
    let spoiled = |length, at| {
        String::from_iter((0..length).map(|place| if place == at { 'b' } else { 'a' }))
    };
    let names = (1..24).flat_map(|length| (0..=length).map(move |at| spoiled(length, at)));
    assert_distinct(&Vec::from_iter(names));
}

#[test]
fn names_stay_when_there_are_many() {
    assert_distinct(&Vec::from_iter((0..3000).map(|number| number.to_string())));
}

#[test]
fn names_end_with_their_region_however_many_they_are() {
    let inner =
        String::from_iter((0..600).map(|number| format!("%v{number} = \"t.in\"() : () -> i8\n")));
    let region = format!("\"t.r\"() ({{\n{inner}}}) : () -> ()\n");
    let file = |name| {
        format!("%v700 = \"t.in\"() : () -> i8\n{region}{region}\"t.out\"({name}) : (i8) -> ()\n")
    };
    assert_eq!(run(&[], file("%v700")).errors, "");
    assert!(
        run(&[], file("%v599"))
            .errors
            .contains("use of undeclared SSA value name")
    );
}
