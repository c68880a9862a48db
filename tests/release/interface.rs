//! Every command, flag, file key, route and JSON field of a release remains.

use std::collections::BTreeSet;

use serde_json::Value;

use super::fixture::RELEASES;
use crate::support::{Json, Sandbox, Server};

/// Adds the path of each field, both bare and with its type, as the fixtures list them.
fn collect_fields(value: &Value, path: &str, fields: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(items) => {
            for item in items {
                collect_fields(item, &format!("{path}[]"), fields);
            }
            "array"
        }
        Value::Object(object) => {
            for (key, item) in object {
                collect_fields(item, &format!("{path}.{key}"), fields);
            }
            "object"
        }
    };
    fields.insert(path.to_owned());
    fields.insert(format!("{path}: {kind}"));
}

#[track_caller]
fn assert_has_fields(value: &Value, released: &Value, source: &str) {
    let mut fields = BTreeSet::new();
    collect_fields(value, "", &mut fields);

    let released = released.items().iter().map(Json::text);
    let gone: Vec<_> = released.filter(|field| !fields.contains(*field)).collect();
    assert!(gone.is_empty(), "{source} no longer gives {gone:?}");
}

/// The command must succeed, and any JSON that it prints must have the release's fields.
fn assert_command_works(sandbox: &Sandbox, command: &str, released: &Value) {
    let ran = sandbox.run(command);
    assert_eq!(ran.code, Some(0), "{command}: {ran:#?}");
    if let Some(fields) = released.get("fields") {
        assert_has_fields(&ran.json(), fields, command);
    }
}

#[test]
fn help_lists_every_command_flag_value_and_variable() {
    let sandbox = Sandbox::new();
    for release in RELEASES {
        let interface = release.json("interface.json");
        for (command, released) in interface["help"].as_object().unwrap() {
            let help = sandbox.run(&format!("{command} --help")).ok();
            let is_separator = |c: char| !(c.is_alphanumeric() || c == '-' || c == '_');
            let words: BTreeSet<_> = help.split(is_separator).collect();

            for word in released.text().split(' ') {
                assert!(words.contains(word), "`banqi {command}` has lost {word}");
            }
        }
    }
}

#[test]
fn commands_print_every_json_field() {
    for release in RELEASES {
        let sandbox = release.on_sqlite();
        for released in release.json("interface.json")["commands"].items() {
            assert_command_works(&sandbox, released["command"].text(), released);
        }
    }
}

/// One of the hosted files has every key.
#[test]
fn a_server_takes_every_file_key_and_its_clients_print_every_json_field() {
    for release in RELEASES {
        let interface = release.json("interface.json");
        let sandbox = release.on_sqlite();
        let server = sandbox.serve_many(interface["hosted"].text());

        for released in interface["commands_with_a_server"].items() {
            let command = released["command"]
                .text()
                .replace("PLAYERS", &server.address)
                .replace("HTTP", &server.http);
            assert_command_works(&sandbox, &command, released);
        }
    }
}

#[test]
fn every_route_answers_with_every_field() {
    for release in RELEASES {
        let interface = release.json("interface.json");
        let sandbox = release.on_sqlite();
        let server = sandbox.serve_many(interface["hosted"].text());

        for released in interface["routes"].items() {
            assert_route_works(&server, &sandbox.admin_token(), released);
        }
    }
}

fn assert_route_works(server: &Server, token: &str, released: &Value) {
    let path = released["path"].text();
    let reply = match released["body"].as_str() {
        Some(body) => server.post(path, Some(token), released["body_type"].text(), body),
        None => server.send(released["method"].text(), path, Some(token)),
    };
    assert_eq!(released["status"], reply.status(), "{released}");
    assert_eq!(released["type"], reply.media_type(), "{released}");

    if let Some(metrics) = released.get("metrics") {
        let text = reply.text();
        for metric in metrics.items() {
            let line = format!("# TYPE {}\n", metric.text());
            assert!(text.contains(&line), "the metric {metric} is gone");
        }
    } else if reply.media_type() == "text/event-stream" {
        let event = reply.events().next().unwrap();
        assert_has_fields(&event, &released["fields"], path);
    } else if reply.media_type() == "application/json" {
        assert_has_fields(&reply.json(), &released["fields"], path);
    }
}
