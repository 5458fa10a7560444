//! The fast ways of making shoes.

mod kernels;
