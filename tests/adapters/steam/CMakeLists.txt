if(KNELL_STEAM_AUDIO)
  knell_add_test(steam knell::steam)
endif()
