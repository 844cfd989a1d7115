//! Kubewarden's own policy-server.

use std::fs;
use std::net::TcpStream;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

use super::{Endpoint, Served, offline_trust_config};
use crate::dist;
use crate::programs::{Daemon, free_port};

pub(super) fn start(
    policies: &[(String, Served)],
    kubeconfig: &Path,
    endpoint: &Endpoint,
    folder: &Path,
) -> Result<Daemon> {
    let entries: Map<String, Value> =
        policies.iter().map(|(name, policy)| Ok((name.clone(), entry(policy)?))).collect::<Result<_>>()?;
    let mut command = Command::new("policy-server");
    for (flag, content) in [
        ("policies", Value::from(entries).to_string()),
        ("cert-file", endpoint.tls.cert.pem()),
        ("key-file", endpoint.tls.signing_key.serialize_pem()),
        ("sigstore-trust-config", offline_trust_config()?.to_string()),
    ] {
        fs::write(folder.join(flag), content)?;
        command.arg(format!("--{flag}")).arg(folder.join(flag));
    }
    // As in its image. Otherwise every lookup that finds nothing takes a stack trace.
    command.env_remove("RUST_BACKTRACE");
    command.env("KUBECONFIG", kubeconfig).arg("--policies-download-dir").arg(folder).args([
        "--addr=127.0.0.1",
        &format!("--port={}", endpoint.port),
        &format!("--readiness-probe-port={}", free_port()?),
        "--log-no-color",
    ]);
    let mut server = Daemon::spawn(&command, &folder.join("policy-server.log"))?;
    server.wait_until(|| Ok(TcpStream::connect(("127.0.0.1", endpoint.port)).map(drop)?))?;
    Ok(server)
}

/// What the controller writes into policies.yml for a cluster-wide policy.
fn entry(policy: &Served) -> Result<Value> {
    let file = policy.file.clone().unwrap_or_else(|| dist::path(policy.module_name()));
    let file = file.canonicalize().context("a module is missing: run `make modules`")?;
    let grants = policy.context_aware_resources.iter();
    let grants = grants.map(|grant| json!({"apiVersion": grant.api_version, "kind": grant.kind}));
    Ok(json!({
        "module": format!("file://{}", file.display()),
        "policyMode": policy.mode,
        "allowedToMutate": policy.mutating,
        "settings": policy.settings,
        "timeoutEvalSeconds": policy.timeout_eval_seconds,
        "contextAwareResources": grants.collect::<Vec<_>>(),
        "hostCapabilities": ["*"],
    }))
}
