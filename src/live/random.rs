//! Unpredictable values, from the operating system.

use crate::text::Invalid;

pub fn random_hex(digits: usize) -> Result<String, Invalid> {
    let mut bytes = vec![0; digits.div_ceil(2)];
    getrandom::fill(&mut bytes)
        .or_else(|error| invalid!("the system gives no random bytes: {error}"))?;
    Ok(const_hex::encode(bytes)[..digits].into())
}
