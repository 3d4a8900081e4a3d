void visit(void);

static inline void through_header(void) { visit(); }
