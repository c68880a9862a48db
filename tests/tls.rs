//! TLS on both ports, and what is said of a certificate that cannot be used.

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair, date_time_ymd};

use crate::support::Sandbox;

/// OpenSSL 3.0 made this with `x509 -req`, which was given no extension.
const VERSION_1: &str = "\
-----BEGIN CERTIFICATE-----
MIH+MIGmAgEBMAoGCCqGSM49BAMCMAwxCjAIBgNVBAMMAXgwHhcNMjYxMjI5MTAy
MDI5WhcNMjcwMTI4MTAyMDI5WjAMMQowCAYDVQQDDAF4MFkwEwYHKoZIzj0CAQYI
KoZIzj0DAQcDQgAElSbluQPekoSRvE+hccn0xkDumwS7BHgL71Lgc1MD2Feoz+tT
DsamjntSBhUq0EVVTIl6XqhPtfRzAs79T94b5DAKBggqhkjOPQQDAgNHADBEAiBX
NetgZGH8ulTr3R9C5Z/KWVsmX1pB/nwYQl+lSTRi2gIgKTmT+sF/5eOJVvTlwvp8
qncpppb5vy3E2e4zJO28FTY=
-----END CERTIFICATE-----
";

fn for_loopback() -> CertificateParams {
    CertificateParams::new(["127.0.0.1".to_owned()]).unwrap()
}

/// Writes `NAME.pem`, an authority, and `NAME-leaf.pem` which it has signed, each with its key.
fn write_certificates(sandbox: &Sandbox, name: &str, leaf: &CertificateParams) {
    let mut params = for_loopback();
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let authority = CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap();
    sandbox.write(&format!("{name}.pem"), authority.pem());
    sandbox.write(&format!("{name}.key"), authority.key().serialize_pem());

    let key = KeyPair::generate().unwrap();
    let signed = leaf.signed_by(&key, &authority).unwrap();
    sandbox.write(&format!("{name}-leaf.pem"), signed.pem());
    sandbox.write(&format!("{name}-leaf.key"), key.serialize_pem());
}

#[test]
fn both_ports_take_tls_and_clients_check_the_certificate() {
    for certificate in ["own", "own-leaf"] {
        let sandbox = Sandbox::with_mock();
        sandbox.write(
            "t.toml",
            "name = 'T'
            rules.no_progress = 4
            player = [{name = 'b'}, {name = 'e'}, {name = 'r', bot = 'random'}]",
        );
        write_certificates(&sandbox, "own", &for_loopback());
        write_certificates(&sandbox, "other", &for_loopback());
        let server = sandbox.serve_many(&format!(
            "t.toml --tls-cert {certificate}.pem --tls-key {certificate}.key"
        ));
        let address = &server.address;
        let bot = |flags: &str| sandbox.run(&format!("bot greedy --name b --connect {flags}"));
        bot(address).assert_fails(1, "put tls:// before");
        bot(&format!("tls://{address}")).assert_fails(1, "--tls-ca");
        bot(&format!("{address} --tls-ca other.pem")).assert_fails(1, "invalid peer certificate");
        server
            .admin(&sandbox, "status")
            .assert_fails(1, "put https:// before");
        server
            .admin(&sandbox, "status --tls-ca other.pem")
            .assert_fails(1, "invalid peer certificate");
        server.admin(&sandbox, "status --tls-ca own.pem").ok();

        let engine = sandbox.spawn(&format!(
            "connect tls://{address} --tls-ca own.pem --name e -- ./mock mgtp"
        ));
        bot(&format!("tls://{address} --tls-ca own.pem")).ok();
        engine.wait().ok();
        assert_eq!(sandbox.reasons(), ["board"; 6]);
    }
}

#[test]
fn a_fault_of_either_file_is_named_with_its_mend() {
    let sandbox = Sandbox::new();
    write_certificates(&sandbox, "own", &for_loopback());
    let certificate = sandbox.read_text("own.pem");
    let key = sandbox.read_text("own.key");
    let pair = KeyPair::from_pem(&key).unwrap();
    let request = for_loopback().serialize_request(&pair).unwrap();
    let older_encryption = key.replace("PRIVATE KEY", "EC PRIVATE KEY").replacen(
        '\n',
        "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\n",
        1,
    );

    sandbox.write("v1.pem", VERSION_1);
    sandbox.write("own.csr", request.pem().unwrap());
    sandbox.write("own.der", pair.serialize_der());
    sandbox.write("own.pub", pair.public_key_pem());
    sandbox.write("short.pem", &certificate[..200]);
    sandbox.write(
        "chain.pem",
        certificate.clone() + &sandbox.read_text("own-leaf.pem"),
    );
    sandbox.write("locked.key", key.replace("PRIVATE", "ENCRYPTED PRIVATE"));
    sandbox.write("older.key", older_encryption);
    sandbox.write("odd.key", certificate.replace("CERTIFICATE", "PRIVATE KEY"));
    sandbox.write("empty", "");

    for (certificate, key, message) in [
        ("v1.pem", "own.key", "v1.pem: this is an X.509 version 1"),
        ("own.key", "own.pem", "swap the two"),
        ("own.csr", "own.key", "own.csr: this is a request"),
        ("own.der", "own.key", "own.der: this is a binary file"),
        ("own.pem", "own.der", "own.der: this is a binary file"),
        ("short.pem", "own.key", "short.pem: this PEM file is dam"),
        ("chain.pem", "own-leaf.key", "put it before those"),
        ("empty", "own.key", "empty: cannot read a certificate"),
        ("typo.pem", "own.key", "typo.pem: cannot read it"),
        ("own.pem", "own.pub", "own.pub: cannot read a private key"),
        ("own.pem", "locked.key", "locked.key: this key is encrypted"),
        ("own.pem", "older.key", "older.key: this key is encrypted"),
        ("own.pem", "odd.key", "odd.key: cannot use this key"),
        ("own.pem", "own-leaf.key", "the key does not fit"),
    ] {
        let ports = "--listen 127.0.0.1:0 --http 127.0.0.1:0";
        sandbox
            .run(&format!(
                "serve {ports} --tls-cert {certificate} --tls-key {key}"
            ))
            .assert_fails(1, message);
    }
}

#[test]
fn the_files_may_be_saved_as_windows_saves_text_or_be_one() {
    let sandbox = Sandbox::new();
    write_certificates(&sandbox, "own", &for_loopback());
    let from_windows = |name| format!("\u{feff}{}", sandbox.read_text(name).replace('\n', "\r\n"));
    let both = from_windows("own-leaf.pem") + &sandbox.read_text("own-leaf.key");
    let utf16: Vec<_> = both.encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.write("both.pem", utf16);
    sandbox.write("authority.pem", from_windows("own.pem"));

    let server = sandbox.serve_many("--tls-cert both.pem --tls-key both.pem");
    server.admin(&sandbox, "status --tls-ca authority.pem").ok();
}

#[test]
fn a_client_says_who_must_mend_a_certificate_that_it_refuses() {
    let mut expired = for_loopback();
    expired.not_after = date_time_ymd(2001, 1, 1);
    let for_another_host = CertificateParams::new(["example.org".to_owned()]).unwrap();

    for (leaf, advice) in [
        (expired, "ask the organizer to renew"),
        (for_another_host, "connect by a name that"),
    ] {
        let sandbox = Sandbox::new();
        write_certificates(&sandbox, "own", &leaf);
        let server = sandbox.serve_many("--tls-cert own-leaf.pem --tls-key own-leaf.key");

        let address = &server.address;
        sandbox
            .run(&format!(
                "bot random --name b --connect {address} --tls-ca own.pem"
            ))
            .assert_fails(1, advice);
        server
            .admin(&sandbox, "status --tls-ca own.pem")
            .assert_fails(1, advice);
    }
}
