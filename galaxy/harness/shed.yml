# A local Tool Shed. servers.sh fills in the variables.
tool_shed:
  database_connection: sqlite:///$STATE/shed/shed.sqlite?isolation_level=IMMEDIATE
  hgweb_config_dir: $STATE/shed
  file_path: $STATE/shed/files
  new_file_path: $STATE/shed/tmp
  tool_shed_url: $SHED_URL
  bootstrap_admin_api_key: $ADMIN_KEY
  id_secret: $ADMIN_KEY
  use_heartbeat: false
