//! Known answers.

mod emitted;
