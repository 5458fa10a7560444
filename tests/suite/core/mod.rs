//! Cards, seeds and shuffles.

mod cards;
mod schemes;
