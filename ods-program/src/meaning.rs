//! What an op does when it runs: its effects, the function that it calls, and its flow of control.

use crate::reflect::data;
use crate::{Field, List, Text};

data! {
    /// What an effect does.
    #[derive(Copy, Eq)]
    pub enum Access {
        /// `read`
        Read,
        /// `write`
        Write,
        /// `allocate`
        Allocate,
        /// `free`
        Free,
    }

    /// What an effect acts on.
    pub enum Affected {
        /// Each value of an operand or result, or what an attribute names.
        Field(Field),
        /// The `resource` with this name, which starts with its dialect's.
        Resource(Text),
        /// Something that the spec does not name.
        Anything,
    }

    /// One member of an `effects` list.
    pub struct Effect {
        /// What it does.
        pub access: Access,
        /// What it acts on.
        pub target: Affected,
    }

    /// A `call`.
    #[derive(Copy)]
    pub struct Call {
        /// The attribute that names the function.
        pub callee: usize,
        /// The operand fields that are the arguments, from the first up to the second.
        pub operands: (usize, usize),
        /// The result fields that the function gives, likewise.
        pub results: (usize, usize),
        /// Whether the verifier compares these with the function's signature.
        pub is_checked: bool,
    }

    /// Some arguments of a region's entry block.
    #[derive(Copy, Eq)]
    pub struct BlockArguments {
        /// The region field.
        pub region: usize,
        /// The position of the first.
        pub first: usize,
        /// Whether all that follow belong to it.
        pub takes_rest: bool,
    }

    /// Where control comes from, and the values that it carries.
    #[derive(Copy, Eq)]
    pub enum FlowSource {
        /// The op starts, with no values.
        Start,
        /// The op starts, with an operand field or all operands.
        Operands(Field),
        /// This region field ends, with no values.
        End(usize),
        /// This region field ends, with its terminator's operands from this position on.
        Yielded(usize, usize),
        /// A region ends, with its own arguments.
        Arguments(BlockArguments),
    }

    /// Where control goes, and the values that it defines there.
    #[derive(Copy, Eq)]
    pub enum FlowTarget {
        /// The op ends, with no values.
        Exit,
        /// The op ends, with a result field or all results.
        Results(Field),
        /// A region starts.
        Arguments(BlockArguments),
    }

    /// A `flow`.
    pub struct Flow {
        /// What stands before the arrow.
        pub source: FlowSource,
        /// The places of which control takes one.
        pub targets: List<FlowTarget>,
        /// Whether the verifier compares the types at the two ends.
        pub is_checked: bool,
    }
}

impl BlockArguments {
    /// All arguments of a region field.
    pub const fn all(region: usize) -> Self {
        Self {
            region,
            first: 0,
            takes_rest: true,
        }
    }
}

impl FlowSource {
    /// The region field that control leaves, unless the op starts.
    pub fn region(self) -> Option<usize> {
        match self {
            Self::Start | Self::Operands(_) => None,
            Self::End(region) | Self::Yielded(region, _) => Some(region),
            Self::Arguments(arguments) => Some(arguments.region),
        }
    }

    /// Whether control carries values.
    pub fn has_values(self) -> bool {
        match self {
            Self::Start | Self::End(_) => false,
            Self::Operands(_) | Self::Yielded(..) | Self::Arguments(_) => true,
        }
    }
}

impl FlowTarget {
    /// The region field that control enters, unless the op ends.
    pub fn region(self) -> Option<usize> {
        match self {
            Self::Exit | Self::Results(_) => None,
            Self::Arguments(arguments) => Some(arguments.region),
        }
    }
}

/// The region fields that control can reach from the end of `from`, or else from the op's start.
pub fn reached_regions(flow: &[Flow], from: Option<usize>) -> Vec<usize> {
    let (mut reached, mut pending) = (Vec::new(), vec![from]);
    while let Some(place) = pending.pop() {
        let leaving = flow.iter().filter(|one| one.source.region() == place);
        for region in leaving
            .flat_map(|one| &one.targets)
            .filter_map(|to| to.region())
        {
            if !reached.contains(&region) {
                reached.push(region);
                pending.push(Some(region));
            }
        }
    }
    reached
}
