//! A network's file: safetensors, with a format, a version and a checksum in its metadata.

use std::io::Read;
use std::path::Path;

use safetensors::{Dtype, SafeTensors};

use super::{
    CENSUS_BITS, CENSUS_ROWS, HIDDEN, HIDDEN_INPUTS, Network, OCCUPANTS, OFFSETS, POLICY_SLOTS,
    Row, VIEWERS, WIDTH,
};

const FORMAT: &str = "banqi-network";
const VERSION: &str = "1";
/// A network takes about a quarter of this.
const MOST_BYTES: u64 = 4 << 20;

/// Why a file cannot serve as a network.
#[derive(Debug, thiserror::Error)]
pub enum NetworkError {
    #[error("{0}")]
    Unreadable(#[from] std::io::Error),
    #[error("it is larger than any network of banqi; name a .safetensors file from its training")]
    TooLarge,
    #[error("it is cut short, or no safetensors file ({0}); name a file from banqi's training")]
    NoSafetensors(#[from] safetensors::SafeTensorError),
    #[error("it holds the weights of another program; name a file from banqi's training")]
    Foreign,
    #[error("it has version {0} of the format, and this banqi reads {VERSION}; upgrade banqi")]
    Version(String),
    #[error("it is damaged, since its checksum does not match; copy it again")]
    Damaged,
    #[error("it lacks {name}, as {dtype} of shape {shape:?}; train it with this version of banqi")]
    Tensor {
        name: &'static str,
        dtype: Dtype,
        shape: Vec<usize>,
    },
    #[error("it has no policy, since it was trained for nnue; give it to nnue")]
    NoPolicy,
}

impl Network {
    pub(crate) fn read(path: &Path) -> Result<Self, NetworkError> {
        let mut bytes = Vec::new();
        let file = std::fs::File::open(path)?;
        if file.take(MOST_BYTES).read_to_end(&mut bytes)? as u64 == MOST_BYTES {
            return Err(NetworkError::TooLarge);
        }
        Self::from_bytes(&bytes)
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let file = SafeTensors::deserialize(bytes)?;
        let checksum = check_metadata(bytes, &file)?;

        let rows = |name, shape: &[usize]| tensor(&file, name, Dtype::I16, shape).map(as_rows);
        let numbers = |name| tensor(&file, name, Dtype::I32, &[HIDDEN]).map(as_numbers);
        let [output_bias] = as_numbers(tensor(&file, "output_bias", Dtype::I32, &[1])?);
        let has_policy = file.tensor("policy").is_ok();
        Ok(Self {
            checksum,
            relations: rows("relations", &[VIEWERS, OCCUPANTS, OFFSETS, WIDTH])?,
            census: rows("census", &[CENSUS_BITS, CENSUS_ROWS, WIDTH])?,
            hidden: rows("hidden", &[HIDDEN_INPUTS / 2, HIDDEN, 2])?,
            hidden_biases: numbers("hidden_biases")?,
            output: numbers("output")?,
            output_bias,
            policy: has_policy
                .then(|| rows("policy", &[VIEWERS, POLICY_SLOTS, WIDTH]))
                .transpose()?,
        })
    }
}

/// Returns the checksum.
fn check_metadata(bytes: &[u8], file: &SafeTensors) -> Result<u32, NetworkError> {
    let (_, header) = SafeTensors::read_metadata(bytes)?;
    let entry = |key| header.metadata().as_ref()?.get(key).map(String::as_str);
    match (entry("format"), entry("version")) {
        (Some(FORMAT), Some(VERSION)) => {}
        (Some(FORMAT), Some(other)) => return Err(NetworkError::Version(other.into())),
        _ => return Err(NetworkError::Foreign),
    }

    // The checksum covers the tensors in the order of their names.
    let mut tensors = file.tensors();
    tensors.sort_by(|a, b| a.0.cmp(&b.0));
    let mut checksum = crc32fast::Hasher::new();
    for (_, tensor) in tensors {
        checksum.update(tensor.data());
    }
    let checksum = checksum.finalize();
    if entry("crc32") != Some(&checksum.to_string()) {
        return Err(NetworkError::Damaged);
    }
    Ok(checksum)
}

fn tensor<'a>(
    file: &SafeTensors<'a>,
    name: &'static str,
    dtype: Dtype,
    shape: &[usize],
) -> Result<&'a [u8], NetworkError> {
    match file.tensor(name) {
        Ok(tensor) if tensor.dtype() == dtype && tensor.shape() == shape => Ok(tensor.data()),
        _ => Err(NetworkError::Tensor {
            name,
            dtype,
            shape: shape.into(),
        }),
    }
}

fn as_rows(bytes: &[u8]) -> Vec<Row> {
    let (numbers, _) = bytes.as_chunks();
    let (rows, _) = numbers.as_chunks();
    let row = |numbers: &[[u8; 2]; WIDTH]| Row(numbers.map(i16::from_le_bytes));
    rows.iter().map(row).collect()
}

fn as_numbers<const COUNT: usize>(bytes: &[u8]) -> [i32; COUNT] {
    let (numbers, _) = bytes.as_chunks();
    std::array::from_fn(|index| i32::from_le_bytes(numbers[index]))
}
