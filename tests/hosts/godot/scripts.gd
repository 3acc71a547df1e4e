extends "suite.gd"
# The demo's project makes errors of Godot's static warnings, in add-ons too.


func test_all_are_typed_and_free_of_warnings() -> void:
	var folders: Array[String] = ["res://"]
	while folders:
		var folder: String = folders.pop_back()
		for inner in DirAccess.get_directories_at(folder):
			folders.append(folder.path_join(inner))
		for file in DirAccess.get_files_at(folder):
			if file.ends_with(".gd"):
				var script: GDScript = load(folder.path_join(file))
				check(script and script.can_instantiate(), file + " compiles")


func test_an_untyped_variable_in_the_add_on_would_be_refused() -> void:
	var script := GDScript.new()
	script.resource_path = "res://addons/knell/untyped.gd"
	script.source_code = "var untyped = 1\n"
	begin_warnings()
	check(script.reload() == ERR_PARSE_ERROR, "it is refused")
	check_one_warning("no static type")
