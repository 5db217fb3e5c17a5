//! Times how long the language server takes from an edit to its errors, on the largest shipped spec.

#[path = "../tests/ods/lsp/client.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod client;

use std::path::Path;
use std::time::Instant;

const EDITS: usize = 41;

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let entries = walkdir::WalkDir::new(root.join("dialects/src"))
        .into_iter()
        .flatten();
    let specs = entries.filter(|entry| entry.path().extension().is_some_and(|it| it == "ods"));
    let largest = specs
        .max_by_key(|entry| entry.metadata().unwrap().len())
        .unwrap();
    let file = largest.path().strip_prefix(root).unwrap().to_str().unwrap();
    let text = std::fs::read_to_string(largest.path()).unwrap();

    let mut client = client::Client::start(root);
    client.open(file, &format!("{text}\nop Edited: Pure;"));
    assert!(client.diagnostics(file).is_empty());
    let times = (0..EDITS).map(|edit| {
        let (spellings, start) = (["Edited: Pure", "Edited: Puer"], Instant::now());
        client.replace(file, spellings[edit % 2], spellings[1 - edit % 2]);
        assert_eq!(client.diagnostics(file).len(), 1 - edit % 2);
        start.elapsed()
    });
    let mut times = Vec::from_iter(times);
    times.sort();
    let (lines, median, worst) = (text.lines().count(), times[EDITS / 2], times[EDITS - 1]);
    println!("{file}, {lines} lines: errors after {median:.1?}, and at worst {worst:.1?}");
}
