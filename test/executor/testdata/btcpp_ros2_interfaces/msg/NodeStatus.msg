uint8 status
