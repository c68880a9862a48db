//! The ways in which PostgreSQL is set up and named.

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};

use crate::support::{Cluster, Duel, Ran, Sandbox};

const QUICK_MATCH: &str = "match bot:random bot:random --games 2";

#[test]
#[ignore = "needs PostgreSQL"]
fn a_database_that_cannot_hold_every_character_is_refused_at_the_start() {
    let options = "ENCODING LATIN1 LOCALE 'C' TEMPLATE template0";
    let sandbox = Sandbox::with_postgres_made_with(options);
    sandbox
        .run(QUICK_MATCH)
        .assert_fails(1, "encoding is LATIN1");
    assert_eq!(
        sandbox.count("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"),
        0
    );
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_database_whose_tables_are_all_published_hosts_a_tournament() {
    let sandbox = Sandbox::with_postgres();
    sandbox.run_sql("CREATE PUBLICATION everything FOR ALL TABLES");
    let mut duel = Duel::begin_in(sandbox, "");
    duel.play("a1");
    duel.admin("withdraw B").ok();
    assert_eq!(duel.server.table(), "A 2, B 0");
    assert_eq!(duel.sandbox.count("SELECT count(*) FROM journal"), 0);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_role_that_does_not_own_the_database_is_told_the_mend() {
    let sandbox = Sandbox::with_postgres();
    let role = format!("role_{:x}", rand::random::<u64>());
    sandbox.run_sql(&format!(
        "CREATE ROLE {role} LOGIN; REVOKE CREATE ON SCHEMA public FROM PUBLIC"
    ));
    let mut url = url::Url::parse(sandbox.database_url()).unwrap();
    url.set_username(&role).unwrap();

    let command = format!("{QUICK_MATCH} --db {url}");
    sandbox
        .run(&command)
        .assert_fails(1, "the role that owns the database");
    sandbox.run_sql(&format!(
        "ALTER DATABASE {} OWNER TO {role}",
        &url.path()[1..]
    ));
    sandbox.run(&command).ok();
}

#[test]
fn a_connection_string_with_keys_makes_no_file() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(QUICK_MATCH);
    command.env("BANQI_DB", "host=localhost password=hush");
    let ran = crate::support::Process::spawn(&mut command).wait();

    ran.assert_fails(1, "postgres://USER:PASSWORD@HOST");
    assert!(!ran.stderr.contains("hush"), "{}", ran.stderr);
    assert_eq!(sandbox.files(), [""; 0]);
}

fn authority(name: &str) -> CertifiedIssuer<'static, KeyPair> {
    let mut params = CertificateParams::default();
    params
        .distinguished_name
        .push(rcgen::DnType::CommonName, name);
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap()
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_certificate_of_the_database_is_checked_as_libpq_does() {
    let signer = authority("signer");
    let key = KeyPair::generate().unwrap();
    let params = CertificateParams::new(["localhost".to_owned()]).unwrap();
    let certificate = params.signed_by(&key, &signer).unwrap();
    let (_cluster, port) = Cluster::start_with_tls(&certificate.pem(), &key.serialize_pem());

    let sandbox = Sandbox::new();
    sandbox.write("signer.crt", signer.pem());
    sandbox.write("stranger.crt", authority("stranger").pem());
    let connect = |host: &str, query: &str| -> Ran {
        sandbox.run(&format!(
            "games --db postgres://banqi@{host}:{port}/postgres?{query}"
        ))
    };

    // A connection that succeeds finds no tables.
    let connected = "there is no database here";
    for (host, query, expected) in [
        ("localhost", "sslmode=require", connected),
        (
            "localhost",
            "sslmode=verify-full&sslrootcert=signer.crt",
            connected,
        ),
        (
            "127.0.0.1",
            "sslmode=require&sslrootcert=signer.crt",
            connected,
        ),
        (
            "localhost",
            "sslmode=require&sslrootcert=stranger.crt",
            "authority that signed it",
        ),
        (
            "localhost",
            "sslmode=verify-full",
            "authority that signed it",
        ),
        (
            "127.0.0.1",
            "sslmode=verify-full&sslrootcert=signer.crt",
            "subjectAltName",
        ),
        ("localhost", "sslmod=verify-full", "did you mean sslmode?"),
    ] {
        let ran = connect(host, query);
        ran.assert_fails(1, expected);
        assert!(!ran.stderr.contains("is running"), "{}", ran.stderr);
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_database_without_tls_is_named_as_such() {
    let cluster = Cluster::start();
    let command = format!("games --db {}&sslmode=require", cluster.url());
    Sandbox::new()
        .run(&command)
        .assert_fails(1, "no TLS connection");
}
