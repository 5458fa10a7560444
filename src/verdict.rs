//! What a run concludes.

keywords! {
    /// Where several apply, the last of them in this list is given.
    #[derive(Default)]
    pub enum Verdict {
        #[default]
        Pass = "pass",
        Flag = "flag",
        Overstated = "overstated",
        Incomplete = "incomplete",
        Fail = "fail",
    }
}

/// The call or the file is wrong, so there is no verdict.
pub const BAD_INPUT: u8 = 2;

impl Verdict {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Pass => 0,
            Self::Fail => 1,
            Self::Incomplete => 3,
            Self::Flag => 4,
            Self::Overstated => 5,
        }
    }
}
