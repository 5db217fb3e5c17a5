//! Finds the examples in a page. The build script and the tests share this file.

/// A code block.
pub struct Block<'a> {
    /// The paragraph before it.
    pub lead: &'a str,
    pub language: &'a str,
    /// The number of its first line.
    pub line: usize,
    pub text: &'a str,
}

/// A page's code blocks, in order.
pub fn all_blocks(page: &str) -> Vec<Block<'_>> {
    let (mut blocks, mut rest) = (Vec::new(), page);
    while let Some((prose, opened)) = rest.split_once("\n```") {
        let (language, body) = opened.split_once('\n').expect("a code block is empty");
        let length = body.find("\n```\n").expect("a code block is not closed");
        blocks.push(Block {
            lead: prose.trim().rsplit("\n\n").next().unwrap_or_default(),
            language,
            line: page[..page.len() - body.len()].lines().count() + 1,
            text: &body[..=length],
        });
        rest = &body[length + "\n```".len()..];
    }
    blocks
}

/// The text of a page's code blocks in one language, each with the number of its first line.
pub fn blocks<'a>(page: &'a str, language: &str) -> Vec<(usize, &'a str)> {
    let blocks = all_blocks(page)
        .into_iter()
        .filter(|block| block.language == language);
    blocks.map(|block| (block.line, block.text)).collect()
}

/// A row of a table of constraints.
pub struct Row {
    /// Whether it is under the heading of attributes.
    pub on_attributes: bool,
    /// The constraints in its first cell.
    pub constraints: Vec<String>,
    /// What the first constraint accepts.
    pub passes: String,
    /// What it refuses, if anything.
    pub fails: Option<String>,
}

/// The rows of each table that ends in the columns "Passes" and "Fails".
pub fn constraint_rows(page: &str) -> Vec<Row> {
    let (mut rows, mut on_attributes, mut in_table) = (Vec::new(), false, false);
    for line in page.lines() {
        on_attributes |= line == "## Attributes";
        in_table = line.ends_with("| Passes | Fails |") || in_table && line.starts_with('|');
        if !in_table || !line.starts_with("| `") {
            continue;
        }
        let spans = |cell: &str| {
            Vec::from_iter(
                cell.split('`')
                    .skip(1)
                    .step_by(2)
                    .map(|span| span.replace("\\|", "|")),
            )
        };
        let cells: Vec<_> = line[1..].split_terminator(" |").map(spans).collect();
        let [constraints, .., passes, fails] = &cells[..] else {
            panic!("too few cells in {line}")
        };
        rows.push(Row {
            on_attributes,
            constraints: constraints.clone(),
            passes: passes[0].clone(),
            fails: fails.first().cloned(),
        });
    }
    rows
}
