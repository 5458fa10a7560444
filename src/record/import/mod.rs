//! A reader for each format of input.

pub mod bcgame;
pub mod gather;
pub mod housebets;
pub mod lines;
pub mod liqd;
pub mod native;
pub mod read;
pub mod records;
pub mod sheet;
pub mod sniff;
pub mod stake;
pub mod stake_api;
pub mod text;
