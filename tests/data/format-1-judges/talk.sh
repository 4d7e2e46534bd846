read -r word && [ "$word" = 1 ]
