cluster.name: picket-estate
node.name: node
discovery.type: single-node
network.host: 127.0.0.1
http.port: {{.Port}}
transport.port: {{.TransportPorts}}
path.data: {{printf "%q" .Data}}
path.logs: {{printf "%q" .Logs}}
# A nearly full disk would otherwise make every index read-only.
cluster.routing.allocation.disk.threshold_enabled: false
# The collector lets garbage fill the heap, which this breaker would take for load.
indices.breaker.total.use_real_memory: false
cluster.routing.allocation.node_initial_primaries_recoveries: 32
cluster.default_number_of_replicas: 0
{{- if .Security}}
plugins.security.ssl.transport.pemcert_filepath: node.pem
plugins.security.ssl.transport.pemkey_filepath: node-key.pem
plugins.security.ssl.transport.pemtrustedcas_filepath: ca.pem
plugins.security.ssl.http.enabled: true
plugins.security.ssl.http.clientauth_mode: NONE
plugins.security.ssl.http.pemcert_filepath: node.pem
plugins.security.ssl.http.pemkey_filepath: node-key.pem
plugins.security.ssl.http.pemtrustedcas_filepath: ca.pem
plugins.security.nodes_dn: ["CN=node"]
plugins.security.allow_default_init_securityindex: true
plugins.security.restapi.roles_enabled: [all_access]
plugins.security.compliance.salt: "{{.Salt}}"
# A login named picket_service, once someone creates it, may run as the users named caller_*.
plugins.security.authcz.rest_impersonation_user.picket_service: ["caller_*"]
{{- end}}
