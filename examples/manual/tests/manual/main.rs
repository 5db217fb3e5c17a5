//! Runs the examples of the tutorial, and of the page on hooks and passes.

mod hooks;
mod markdown;
mod tutorial;
