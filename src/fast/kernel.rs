//! Which instructions do the hashing.

use crate::text::{Invalid, joined};
use std::sync::OnceLock;

keywords! {
    /// The implementations of the hash, fastest first.
    pub enum Kernel {
        Avx512 = "avx512",
        /// Several messages in turn on x86's SHA instructions.
        Sha = "sha",
        Avx2 = "avx2",
        /// WebAssembly's vectors.
        Simd128 = "simd128",
        /// One message at a time from midstates, on the CPU's SHA instructions where sha2 finds
        /// them.
        Scalar = "scalar",
        /// The reference code in `core`.
        Plain = "plain",
    }
}

impl Kernel {
    const VARIABLE: &str = "BJVERIFY_KERNEL";

    pub fn is_available(self) -> bool {
        match self {
            Self::Scalar | Self::Plain => true,
            Self::Simd128 => cfg!(target_feature = "simd128"),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 | Self::Sha | Self::Avx2 => super::x86::supports(self),
            #[cfg(not(target_arch = "x86_64"))]
            Self::Avx512 | Self::Sha | Self::Avx2 => false,
        }
    }

    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|kernel| kernel.is_available())
    }

    /// The kernel that the environment forces, if any.
    pub fn forced() -> Result<Option<Self>, Invalid> {
        let Some(name) = std::env::var_os(Self::VARIABLE).filter(|name| !name.is_empty()) else {
            return Ok(None);
        };
        match name.to_string_lossy().parse::<Self>() {
            Ok(kernel) if kernel.is_available() => Ok(Some(kernel)),
            _ => invalid!(
                "{} must name a kernel that this CPU runs: {}",
                Self::VARIABLE,
                joined(Self::available(), ", ")
            ),
        }
    }

    pub fn in_use() -> Self {
        static CHOICE: OnceLock<Kernel> = OnceLock::new();
        *CHOICE.get_or_init(|| {
            Self::forced().ok().flatten().or(Self::available().next()).unwrap_or(Self::Scalar)
        })
    }

    /// Runs `work` with the CPU's widest vectors. `work` must be `#[inline(always)]` to use them.
    #[inline(always)]
    pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        return super::x86::vectorised(Self::forced().ok().flatten(), work);
        #[cfg(not(target_arch = "x86_64"))]
        work()
    }
}
