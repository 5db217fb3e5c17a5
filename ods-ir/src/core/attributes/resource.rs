//! Blobs that `dense_resource` attributes name and that a file defines at its end.
//!
//! Invariant: a resource is identified by its handle and not by its name, so files that share a
//! context never see each other's bytes.

use std::sync::OnceLock;

use super::Bytes;
use crate::core::context::Context;
use crate::support::intern::FOREIGN;
use crate::support::stamp::Stamp;

/// A handle to a named blob of bytes in a [`Context`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Resource(usize, Stamp);

pub(crate) struct ResourceRecord {
    name: Box<[u8]>,
    /// The alignment and the bytes. Text may use a resource before it defines it, or never define it.
    blob: OnceLock<(u32, Bytes)>,
}

impl Resource {
    /// A new resource that holds `bytes`.
    ///
    /// # Panics
    /// If `alignment` is not a power of two.
    pub fn new(ctx: &Context, name: &str, alignment: u32, bytes: Vec<u8>) -> Self {
        assert!(
            alignment.is_power_of_two(),
            "an alignment is a power of two"
        );
        let resource = Self::declare(ctx, name.as_bytes());
        resource.define(ctx, alignment, bytes.into());
        resource
    }

    pub(crate) fn declare(ctx: &Context, name: &[u8]) -> Self {
        let record = ResourceRecord {
            name: name.into(),
            blob: OnceLock::new(),
        };
        Self(ctx.resources.push(record), ctx.stamp())
    }

    fn record(self, ctx: &Context) -> &ResourceRecord {
        let record = ctx.resources.get(self.0);
        record
            .filter(|_| ctx.stamp().accepts(self.1))
            .expect(FOREIGN)
    }

    /// Returns false if the resource already has its bytes.
    pub(crate) fn define(self, ctx: &Context, alignment: u32, bytes: Bytes) -> bool {
        self.record(ctx).blob.set((alignment, bytes)).is_ok()
    }

    /// The name that the text refers to the resource by.
    pub fn name(self, ctx: &Context) -> &[u8] {
        &self.record(ctx).name
    }

    /// The bytes, unless the text left them out.
    pub fn bytes(self, ctx: &Context) -> Option<&[u8]> {
        self.record(ctx).blob.get().map(|(_, bytes)| &**bytes)
    }

    /// The alignment that the bytes ask for, unless the text left them out.
    pub fn alignment(self, ctx: &Context) -> Option<u32> {
        self.record(ctx).blob.get().map(|&(alignment, _)| alignment)
    }
}
