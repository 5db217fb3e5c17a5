//! Finds the fenced blocks of a page.

pub struct Block {
    /// The paragraph before it.
    pub lead: String,
    pub language: String,
    pub text: String,
}

pub fn blocks(page: &str) -> Vec<Block> {
    let (mut blocks, mut prose) = (Vec::new(), String::new());
    let mut lines = page.lines().map(|line| format!("{line}\n"));
    while let Some(line) = lines.next() {
        let Some(language) = line.strip_prefix("```") else {
            prose += &line;
            continue;
        };
        blocks.push(Block {
            lead: prose.trim().rsplit("\n\n").take(1).collect(),
            language: language.trim().to_owned(),
            text: lines.by_ref().take_while(|line| line != "```\n").collect(),
        });
        prose.clear();
    }
    blocks
}
