knell_host_headers(RapidJSON /usr/include/rapidjson)
