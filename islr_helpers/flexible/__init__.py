"""The flexible methods of chapter 2: splines and nearest neighbours."""
