extends Node
# Runs each test_ method of the suites whose "suite.method" holds one of the arguments. It needs --fixed-fps 60.

const Suite := preload("suite.gd")
const SUITES: Array[String] = ["scripts", "players", "files", "walls", "bodies", "lifetimes", "demo"]


func _ready() -> void:
	await get_tree().process_frame
	var wanted := Array(OS.get_cmdline_user_args())
	var ran := 0
	var failed := 0
	for title in SUITES:
		var script: GDScript = load("res://tests/%s.gd" % title)
		for method in script.get_script_method_list():
			var test: String = method["name"]
			var label := "%s.%s" % [title, test.trim_prefix("test_")]
			if not test.begins_with("test_") or (wanted and not wanted.any(func(word: String) -> bool: return word in label)):
				continue
			var suite: Suite = script.new()
			get_tree().root.add_child(suite)
			await suite.call(test)
			var passed := suite.checks > 0 and suite.failures == 0
			print("ok " if passed else "FAILED ", label)
			ran += 1
			failed += int(not passed)
			get_tree().paused = false
			suite.free()
			await get_tree().process_frame
	# The audio thread lets go of a stopped playback only after it has faded it out.
	await Suite.await_audio(get_tree())
	get_tree().quit(int(failed > 0 or ran == 0))
