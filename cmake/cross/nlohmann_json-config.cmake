knell_host_headers(nlohmann_json::nlohmann_json /usr/include/nlohmann)
