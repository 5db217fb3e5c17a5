//! Specs with every construct of the language, and a program that uses what is generated for them.
//!
//! Both stand for what users have written against a release: add to them, and change nothing.

mod api;
pub(crate) mod base;
pub(crate) mod bounded;
pub(crate) mod every;
pub(crate) mod looped;
pub(crate) mod meant;
pub(crate) mod rare;
pub(crate) mod ruled;
pub(crate) mod sized;
pub(crate) mod spelled;
pub(crate) mod stored;
