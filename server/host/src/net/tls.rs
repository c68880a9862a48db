//! The server's certificate.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::pem::{self, PemObject};
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::{self, ServerConfig};

#[derive(Clone)]
pub struct Tls(pub(crate) TlsAcceptor);

#[derive(Debug, thiserror::Error)]
pub enum TlsError {
    #[error("{}: cannot read a certificate ({cause}); give a PEM file with one", path.display())]
    Certificate { path: PathBuf, cause: pem::Error },
    #[error("{}: cannot read a key ({cause}); give an unencrypted PEM file", path.display())]
    Key { path: PathBuf, cause: pem::Error },
    #[error("the key does not fit the certificate ({0}); give the two that were made together")]
    Mismatch(#[from] rustls::Error),
}

impl Tls {
    /// Reads two PEM files: the certificate with its chain, and its key.
    pub fn load(certificate: &Path, key: &Path) -> Result<Self, TlsError> {
        let chain = CertificateDer::pem_file_iter(certificate)
            .and_then(Iterator::collect::<Result<Vec<_>, _>>)
            .and_then(|chain| {
                if chain.is_empty() {
                    Err(pem::Error::NoItemsFound)
                } else {
                    Ok(chain)
                }
            })
            .map_err(|cause| TlsError::Certificate {
                path: certificate.into(),
                cause,
            })?;
        let key = PrivateKeyDer::from_pem_file(key).map_err(|cause| TlsError::Key {
            path: key.into(),
            cause,
        })?;
        #[allow(
            deprecated,
            reason = "the other provider needs more than a C compiler to build"
        )]
        let provider = rustls::crypto::ring::default_provider();
        let config = ServerConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(chain, key)?;
        Ok(Self(Arc::new(config).into()))
    }
}

impl fmt::Debug for Tls {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Tls(..)")
    }
}
