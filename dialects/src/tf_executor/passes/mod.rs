//! The passes that take functions into graphs and out of them, and that merge islands.

mod coarsening;
mod to_executor;
mod to_functional;

pub use coarsening::IslandCoarsening;
pub use to_executor::FunctionalToExecutor;
pub use to_functional::ExecutorToFunctional;
