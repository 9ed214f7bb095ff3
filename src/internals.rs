//! The stages that the benchmarks and the fuzzer call. This is no interface: any of it may change.

pub mod html {
    pub use crate::formats::html::reduce;
}
